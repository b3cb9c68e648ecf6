#include "jvm/bytecode/planning/hazards.h"

#include <algorithm>

namespace vmpulse::jvm::bytecode {
namespace {

bool OnlyPushes(uint8_t opcode) { return IsWithin(opcode, "aconst_null"_op, "aload_3"_op); }

// Finds instructions whose opcode can throw, but which cannot throw with these operands. Most
// accessors and constructors have no others, and so need no added handler.
class NonThrowingUses {
 public:
  NonThrowingUses(const ClassFile& type, const Method& method, const Code& code,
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
        return type_.constants().IsNumberOrString(operand);
      case "getstatic"_op:  // a static method runs only in a class that is initialised
        return (method_.access & type_.OwnField(operand).value_or(0) & kStatic) != 0;
      case "getfield"_op:
        return FollowsThis(i) && IsOwnFieldWithout(operand, kStatic);
      case "putfield"_op:
        return !is_head_[i] && OnlyPushes(code_[i - 1].action) && FollowsThis(i - 1) &&
               IsOwnFieldWithout(operand, method_.name == "<init>" ? kStatic : kStatic | kFinal);
      case "invokespecial"_op:
        return type_.constants().MemberAt(operand) == Member{"java/lang/Object", "<init>", "()V"};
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

// Returns whether the method can reach a return at or after `first` without an exception.
bool ReachesReturnFrom(const Code& code, uint32_t first) {
  std::vector<bool> is_seen(code.size());
  for (std::vector<uint32_t> open = {0}; !open.empty();) {
    const uint32_t i = open.back();
    open.pop_back();
    if (is_seen[i]) continue;
    if (i >= first && IsReturn(code[i].action)) return true;
    is_seen[i] = true;
    code.ForSuccessors(i, [&open](uint32_t next) { open.push_back(next); });
  }
  return false;
}

}  // namespace

std::vector<bool> FindThrowers(const ClassFile& type, const Method& method, const Code& code,
                               const std::vector<bool>& is_head) {
  const NonThrowingUses non_throwing(type, method, code, is_head);
  std::vector<bool> can_throw(code.size());
  for (uint32_t i = 1; i < code.size(); ++i) {
    can_throw[i] = CanEverThrow(code[i].action) && !non_throwing.Has(i);
  }
  return can_throw;
}

// The object is certainly initialised in the code after the last call of this() or super(),
// provided that no jump or handler crosses that call, and that this code can return.
uint32_t FirstCoverable(const ClassFile& type, const Method& method, const Code& code) {
  if (method.name != "<init>") return 1;
  uint32_t first = 1;
  for (uint32_t i = 1; i < code.size(); ++i) {
    if (code[i].action != "invokespecial"_op) continue;
    const Member callee = type.constants().MemberAt(code[i].operand);
    const bool is_this_or_super = callee.owner == type.name() || callee.owner == type.super_name();
    if (is_this_or_super && callee.name == "<init>") first = i + 1;
  }
  const auto crosses = [first](uint32_t a, uint32_t b) { return (a < first) != (b < first); };
  bool is_separate = std::ranges::none_of(code.handlers, [&](const Handler& handler) {
    return crosses(handler.start, handler.target) || crosses(handler.end - 1, handler.target);
  });
  for (uint32_t i = 1; i < code.size(); ++i) {
    for (const uint32_t target : code[i].targets) is_separate = is_separate && !crosses(i, target);
  }
  return is_separate && ReachesReturnFrom(code, first) ? first : code.size();
}

std::vector<bool> FindCovered(const Code& code) {
  std::vector<int> changes(code.size() + 1);
  for (const Handler& handler : code.handlers) {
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

}  // namespace vmpulse::jvm::bytecode
