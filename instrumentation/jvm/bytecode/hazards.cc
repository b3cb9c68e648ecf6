#include "jvm/bytecode/hazards.h"

#include <algorithm>
#include <map>
#include <optional>

namespace vmpulse::jvm::bytecode {
namespace {

bool CanEverThrow(uint8_t opcode) {
  return IsWithin(opcode, "ldc"_op, "ldc2_w"_op) || IsWithin(opcode, "iaload"_op, "saload"_op) ||
         IsWithin(opcode, "iastore"_op, "sastore"_op) || IsWithin(opcode, "idiv"_op, "ldiv"_op) ||
         IsWithin(opcode, "irem"_op, "lrem"_op) ||
         IsWithin(opcode, "getstatic"_op, "multianewarray"_op);
}

bool OnlyPushes(uint8_t opcode) { return IsWithin(opcode, "aconst_null"_op, "aload_3"_op); }

// Most accessors and constructors have only such instructions, and so need no handler.
class HarmlessUses {
 public:
  HarmlessUses(const ClassFile& type, const Method& method, const Code& code,
               const std::vector<bool>& is_head)
      : type_(type),
        method_(method),
        code_(code),
        is_head_(is_head),
        keeps_this_((method.access & kStatic) == 0 &&
                    std::ranges::none_of(code.instructions, [](const Instruction& instruction) {
                      return IsStore(instruction.action) && instruction.operand == 0;
                    })) {}

  [[nodiscard]] bool Has(uint32_t i) const {
    const uint16_t operand = code_[i].operand;
    switch (code_[i].action) {
      case "ldc"_op:
      case "ldc_w"_op:
      case "ldc2_w"_op:
        return type_.IsNumberOrString(operand);
      case "getstatic"_op:  // a static method runs only in a class that is initialised
        return (method_.access & type_.OwnField(operand).value_or(0) & kStatic) != 0;
      case "getfield"_op:
        return FollowsThis(i) && IsOwnFieldWithout(operand, kStatic);
      case "putfield"_op:
        return !is_head_[i] && OnlyPushes(code_[i - 1].action) && FollowsThis(i - 1) &&
               IsOwnFieldWithout(operand, method_.name == "<init>" ? kStatic : kStatic | kFinal);
      case "invokespecial"_op:
        return type_.MemberAt(operand) == Member{"java/lang/Object", "<init>", "()V"};
      default:
        return false;
    }
  }

 private:
  [[nodiscard]] bool FollowsThis(uint32_t i) const {
    return keeps_this_ && !is_head_[i] && code_[i - 1].opcode == "aload_0"_op;
  }
  [[nodiscard]] bool IsOwnFieldWithout(uint16_t index, uint16_t flags) const {
    return (type_.OwnField(index).value_or(flags) & flags) == 0;
  }

  const ClassFile& type_;
  const Method& method_;
  const Code& code_;
  const std::vector<bool>& is_head_;
  bool keeps_this_;
};

// How many monitors each instruction holds, for those that can be reached.
std::vector<std::optional<int>> MonitorDepths(const Code& code) {
  std::multimap<uint32_t, uint32_t> handlers_by_start;
  for (const Handler& handler : code.handlers) {
    handlers_by_start.emplace(handler.start, handler.target);
  }
  std::vector<std::optional<int>> depths(code.size());
  for (std::vector<std::pair<uint32_t, int>> open = {{0, 0}}; !open.empty();) {
    const uint32_t i = open.back().first;
    int depth = open.back().second;
    open.pop_back();
    if (depths[i]) continue;
    depths[i] = depth;
    for (auto [handler, end] = handlers_by_start.equal_range(i); handler != end; ++handler) {
      open.emplace_back(handler->second, depth);
    }
    if (code[i].action == "monitorenter"_op) ++depth;
    if (code[i].action == "monitorexit"_op) --depth;
    code.ForSuccessors(i, [&](uint32_t next) { open.emplace_back(next, depth); });
  }
  return depths;
}

}  // namespace

std::vector<bool> FindThrowers(const ClassFile& type, const Method& method, const Code& code,
                               const std::vector<bool>& is_head) {
  const HarmlessUses harmless(type, method, code, is_head);
  std::vector<bool> can_throw(code.size());
  for (uint32_t i = 1; i < code.size(); ++i) {
    can_throw[i] = CanEverThrow(code[i].action) && !harmless.Has(i);
  }
  return can_throw;
}

// The object is surely initialised in a part that has no call that could do it, that is entered
// only from the last such call, that is never left for the rest, and that returns.
uint32_t FirstCoverable(const ClassFile& type, const Method& method, const Code& code) {
  if (method.name != "<init>") return 1;
  uint32_t first = 1;
  for (uint32_t i = 1; i < code.size(); ++i) {
    if (code[i].action != "invokespecial"_op) continue;
    const Member callee = type.MemberAt(code[i].operand);
    const bool is_kin = callee.owner == type.name() || callee.owner == type.super_name();
    if (is_kin && callee.name == "<init>") first = i + 1;
  }
  const auto crosses = [first](uint32_t a, uint32_t b) { return (a < first) != (b < first); };
  bool is_apart = std::ranges::none_of(code.handlers, [&](const Handler& handler) {
    return crosses(handler.start, handler.target) || crosses(handler.end - 1, handler.target);
  });
  for (uint32_t i = 1; i < code.size(); ++i) {
    for (const uint32_t target : code[i].targets) is_apart = is_apart && !crosses(i, target);
  }
  const std::vector<std::optional<int>> reached = MonitorDepths(code);
  for (uint32_t i = first; is_apart && i < code.size(); ++i) {
    if (reached[i] && IsReturn(code[i].action)) return first;
  }
  return code.size();
}

std::vector<bool> FindCovered(const Code& code, bool by_catch_all_only) {
  std::vector<int> changes(code.size() + 1);
  for (const Handler& handler : code.handlers) {
    if (by_catch_all_only && !handler.catches_all) continue;
    ++changes[handler.start];
    --changes[handler.end];
  }
  std::vector<bool> is_covered(code.size());
  int open = 0;
  for (uint32_t i = 0; i < code.size(); ++i) {
    open += changes[i];
    is_covered[i] = open > 0;
  }
  return is_covered;
}

std::vector<bool> FindBareMonitors(const Code& code) {
  const std::vector<std::optional<int>> depths = MonitorDepths(code);
  std::vector<bool> is_bare = FindCovered(code, true);
  for (uint32_t i = 0; i < code.size(); ++i) is_bare[i] = !is_bare[i] && depths[i].value_or(0) > 0;
  // What we add at the start of a handler leads back into it.
  for (const Handler& handler : code.handlers) {
    if (handler.catches_all) is_bare[handler.target] = false;
  }
  return is_bare;
}

}  // namespace vmpulse::jvm::bytecode
