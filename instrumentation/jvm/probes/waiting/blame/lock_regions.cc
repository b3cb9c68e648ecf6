#include "jvm/probes/waiting/blame/lock_regions.h"

#include <algorithm>
#include <map>

#include "jvm/bytecode/class_file/code.h"

namespace vmpulse::jvm {
namespace {

using bytecode::operator""_op;

enum class LockAction { kNone, kAcquire, kAcquireWithArguments, kRelease };

bool IsCallOnObject(uint8_t opcode) {
  return opcode == "invokevirtual"_op || opcode == "invokespecial"_op ||
         opcode == "invokeinterface"_op;
}

// Calls are known by their names, because the lock's class may be a subclass or a wrapper.
LockAction ActionOf(const bytecode::Instruction& instruction,
                    const bytecode::ConstantPool& constants, bool of_monitors) {
  if (of_monitors) {
    if (instruction.action == "monitorenter"_op) return LockAction::kAcquire;
    return instruction.action == "monitorexit"_op ? LockAction::kRelease : LockAction::kNone;
  }
  if (!IsCallOnObject(instruction.action)) return LockAction::kNone;
  const bytecode::Member called = constants.MemberAt(instruction.operand);
  if (called.name == "unlock") return LockAction::kRelease;
  if (called.name != "lock" && called.name != "lockInterruptibly" && called.name != "tryLock") {
    return LockAction::kNone;
  }
  return called.descriptor.starts_with("()") ? LockAction::kAcquire
                                             : LockAction::kAcquireWithArguments;
}

// Follows where the object on top of the operand stack came from, in code without jumps. That is
// enough for what compilers make of `synchronized (x)` and of `x.lock()`.
class OperandTracker {
 public:
  OperandTracker(const bytecode::Method& method, const bytecode::ConstantPool& constants)
      : constants_(constants) {
    if ((method.access & bytecode::kStatic) == 0) locals_[0] = kOwnObject;
  }

  // The key is the same where a lock is acquired and where it is released.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  void Step(const bytecode::Instruction& instruction) {
    const uint8_t action = instruction.action;
    if (action == "dup"_op) return;
    if (action == "astore"_op || bytecode::IsWithin(action, "astore_0"_op, "astore_3"_op)) {
      locals_[instruction.operand] = name_;
      key_ = std::to_string(instruction.operand);
    } else if (action == "aload"_op || bytecode::IsWithin(action, "aload_0"_op, "aload_3"_op)) {
      name_ = locals_[instruction.operand];
      key_ = std::to_string(instruction.operand);
    } else if (action == "getfield"_op || action == "getstatic"_op || IsCallOnObject(action)) {
      const bytecode::Member member = constants_.MemberAt(instruction.operand);
      key_ = std::string(member.owner).append(".").append(member.name);
      // The two halves of a read-write lock have the name of the whole.
      if (member.name != "readLock" && member.name != "writeLock") name_ = key_;
    } else {
      key_ = name_ = action == "ldc"_op || action == "ldc_w"_op ? kOwnClass : "";
    }
  }

 private:
  const bytecode::ConstantPool& constants_;
  std::map<uint16_t, std::string> locals_;
  std::string key_;
  std::string name_;
};

}  // namespace

bool LockRegion::Holds(int64_t position) const {
  return !releases.empty() && position > acquire && position < releases.back() &&
         !std::ranges::binary_search(releases, position);
}

std::vector<LockRegion> FindLockRegions(const bytecode::Method& method,
                                        const bytecode::ConstantPool& constants, bool of_monitors) {
  std::vector<LockRegion> regions;
  std::map<std::string, size_t> newest;  // The index of the last region for each key.
  OperandTracker operand(method, constants);
  const bytecode::Code code = bytecode::Decode(method);
  for (const bytecode::Instruction& instruction : code.instructions) {
    const LockAction action = ActionOf(instruction, constants, of_monitors);
    if (action == LockAction::kAcquire || action == LockAction::kAcquireWithArguments) {
      const bool is_known = action == LockAction::kAcquire;
      newest[is_known ? operand.key() : ""] = regions.size();
      regions.push_back({instruction.offset, {}, is_known ? operand.name() : ""});
    } else if (action == LockAction::kRelease && !regions.empty()) {
      auto match = newest.find(operand.key());
      if (match == newest.end()) match = newest.find("");
      LockRegion& region = match == newest.end() ? regions.back() : regions[match->second];
      region.releases.push_back(instruction.offset);
      if (region.name.empty()) region.name = operand.name();
    }
    operand.Step(instruction);
  }
  return regions;
}

}  // namespace vmpulse::jvm
