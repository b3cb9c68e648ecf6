#include "jvm/bytecode/planning/growth.h"

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kMaxCompiledBytes = 8000;  // HotSpot's HugeMethodLimit
constexpr size_t kAddedStack = 4;
constexpr size_t kCall = 3;
constexpr size_t kConstant = 3;

size_t MostBytes(const Edit& edit, size_t site_slot) {
  const size_t access = 1 + (site_slot > 3 ? 1U : 0U) + (site_slot > UINT8_MAX ? 2U : 0U);
  switch (edit.action) {
    case Edit::kSetSite:
      return 1 + (edit.value > 5 ? 1U : 0U) + (edit.value > INT8_MAX ? 1U : 0U) + access;
    case Edit::kCount:
      return kConstant + kCall;
    case Edit::kCountSite:
      return access + kConstant + kCall;
    case Edit::kCatch:
      return access + kConstant + kCall + 4;  // goto, nop
    case Edit::kCoverRest:
      return access + kConstant + kCall + 1;  // athrow
    default:
      return 0;
  }
}

}  // namespace

void CheckGrowth(const Method& method, const Code& code, std::span<const Edit> edits) {
  size_t bytes = method.code.size();
  for (const Edit& edit : edits) bytes += MostBytes(edit, method.max_locals);
  size_t far_jump_bytes = 0;
  for (const Instruction& instruction : code.instructions) {
    if (IsSwitch(instruction.action)) bytes += 3;  // padding
    // ASM may use an equal constant with a higher index.
    if (instruction.action == "ldc"_op) bytes += 1;
    if (!instruction.targets.empty()) far_jump_bytes += 5;
  }
  if (bytes > INT16_MAX) bytes += far_jump_bytes;

  if (bytes > UINT16_MAX || method.max_locals == UINT16_MAX ||
      method.max_stack + kAddedStack > UINT16_MAX || 2 * code.handlers.size() >= UINT16_MAX) {
    throw Skip(SkipReason::kSizeLimit);
  }
  if (method.code.size() <= kMaxCompiledBytes && bytes > kMaxCompiledBytes) {
    throw Skip(SkipReason::kJitLimit);
  }
}

}  // namespace vmpulse::jvm::bytecode
