#include "jvm/probes/waiting/blame/origin.h"

namespace vmpulse::jvm {

std::optional<size_t> DepthOfLockCall(Stack& stack) {
  std::optional<size_t> result;
  for (size_t depth = 0; const Frame* frame = stack.At(depth); ++depth) {
    if (frame->type.starts_with("java/util/concurrent/locks/")) {
      result = depth + 1;
    } else if (result || !frame->is_jdk) {
      break;
    }
  }
  return result;
}

std::shared_ptr<const Origin> Origins::Find(Stack& stack, WaitKind kind, bool is_pinned) const {
  Origin origin;
  if (IsBlocked(kind)) {
    const Frame* taker = stack.At(kind == WaitKind::kLock ? DepthOfLockCall(stack).value_or(0) : 0);
    if (taker != nullptr) origin.taker = *taker;
    origin.is_idle_while_blocked = rule_.Get()->IsIdleWhileBlocked(stack);
  } else {
    origin.is_work = MayBeForResource(kind) && rule_.Get()->IsWork(stack);
    if (!origin.is_work && !is_pinned) return unspecified_;
  }
  origin.labels = places_.Find(stack).Labels();
  return std::make_shared<const Origin>(std::move(origin));
}

}  // namespace vmpulse::jvm
