#include "jvm/probes/exceptions/jdk_handlers.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "jvm/bytecode/class_file/code.h"
#include "jvm/hotspot/exception_table.h"
#include "jvm/probes/base/loaded_code.h"

namespace vmpulse::jvm {
namespace {

// The JDK makes classes as it runs, so even its own methods have no limit.
constexpr size_t kMaxAnalysedMethods = 8192;

using bytecode::operator""_op;
using InstructionTest = std::function<bool(const bytecode::Instruction&)>;

// Whether the code can get from the start to a goal, without throwing or passing a barrier.
bool CanReach(const bytecode::Code& code, uint32_t start, const InstructionTest& is_goal,
              const InstructionTest& is_barrier) {
  std::vector<bool> is_seen(code.size());
  for (std::vector<uint32_t> todo = {start}; !todo.empty();) {
    const uint32_t index = todo.back();
    todo.pop_back();
    if (is_seen[index] || is_barrier(code[index])) continue;
    is_seen[index] = true;
    if (is_goal(code[index])) return true;
    code.ForSuccessors(index, [&todo](uint32_t next) { todo.push_back(next); });
  }
  return false;
}

bool StoresReference(const bytecode::Instruction& instruction) {
  return instruction.action == "astore"_op ||
         bytecode::IsWithin(instruction.action, "astore_0"_op, "astore_3"_op);
}

bool LoadsReference(const bytecode::Instruction& instruction) {
  return instruction.action == "aload"_op ||
         bytecode::IsWithin(instruction.action, "aload_0"_op, "aload_3"_op);
}

// A handler begins by storing its exception. If it loads that again, it may pass it on in any way:
// through a method that throws it, as a result, or in a future.
bool IgnoresException(const bytecode::Code& code, uint32_t start) {
  if (!StoresReference(code[start])) return false;
  const uint16_t slot = code[start].operand;
  const auto loads = [slot](const auto& next) {
    return LoadsReference(next) && next.operand == slot;
  };
  const auto replaces = [slot](const auto& next) {
    return StoresReference(next) && next.operand == slot;
  };
  const auto returns = [](const auto& next) {
    return bytecode::IsWithin(next.action, "ireturn"_op, "return"_op);
  };
  return !CanReach(code, start + 1, loads, replaces) &&
         CanReach(code, start + 1, returns, [](const auto&) { return false; });
}

}  // namespace

bool JdkHandlers::Swallow(JNIEnv* env, Making& making) {
  for (size_t depth = making.depth;; ++depth) {
    const Frame* frame = making.stack.At(depth);
    if (frame == nullptr || !frame->is_jdk) return false;
    // While it links lambdas, the JDK asks for methods that may be missing. It stores the error,
    // and then drops it.
    if (frame->type == "java/lang/invoke/MemberName$Factory" && frame->method == "resolveOrNull")
      return true;
    const auto catches = [&](const Swallower& handler) {
      return handler.start <= frame->position && frame->position < handler.end &&
             making.IsA(handler.type);
    };
    if (frame->position >= 0 && std::ranges::any_of(Of(env, frame->id), catches)) return true;
  }
}

// The lock is not held while the JVM is called, where a debugger could suspend the thread.
const JdkHandlers::Swallowers& JdkHandlers::Of(JNIEnv* env, jmethodID method) {
  static const auto& none = *new Swallowers;
  std::unique_lock lock(mutex_);
  if (const auto found = methods_.find(method); found != methods_.end()) return found->second;
  if (methods_.size() >= kMaxAnalysedMethods) return none;
  lock.unlock();
  Swallowers swallowers;
  IgnoreErrors([&] { swallowers = Analyse(env, method); });
  lock.lock();
  return methods_.try_emplace(method, std::move(swallowers)).first->second;
}

JdkHandlers::Swallowers JdkHandlers::Analyse(JNIEnv* env, jmethodID method) const {
  LoadedCode loaded(vm_, env, method);
  const auto table = ExceptionTable(vm_, env, loaded.type(), method, loaded.bytes().size());
  if (table.empty()) return {};
  bytecode::Method parsed{.code = loaded.bytes()};
  for (const ExceptionTableEntry& entry : table) {
    parsed.handlers.push_back({static_cast<uint32_t>(entry.start), static_cast<uint32_t>(entry.end),
                               static_cast<uint32_t>(entry.handler), entry.catch_type == 0});
  }
  const bytecode::Code code = bytecode::Decode(parsed);
  Swallowers swallowers;
  for (size_t i = 0; i < table.size(); ++i) {
    if (code.handlers[i].catches_all || !IgnoresException(code, code.handlers[i].target)) continue;
    const auto type = loaded.Constants().ClassName(static_cast<uint16_t>(table[i].catch_type));
    swallowers.push_back({table[i].start, table[i].end, std::string(type)});
  }
  return swallowers;
}

}  // namespace vmpulse::jvm
