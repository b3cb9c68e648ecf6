#include "jvm/probes/waiting/timing/wait_slots.h"

#include "jvm/jvmti/agent_work.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

// The C library tells when a thread ends. JVMTI's event for that would keep virtual threads alive.
WaitSlots::WaitSlots() {
  instance = this;
  for (auto& since : since_) since = Clock::time_point::max();
  const auto on_thread_end = [](void* slot) {
    own_slot = nullptr;
    IgnoreErrors([slot] { instance->Return(*static_cast<WaitSlot*>(slot)); });
  };
  if (pthread_key_create(&key_, on_thread_end) != 0) {
    throw Error(Reason::kUnavailable, "the process has no thread-local key left");
  }
}

WaitSlot& WaitSlots::OfThisThread() {
  if (own_slot == nullptr) {
    own_slot = &Take();
    pthread_setspecific(key_, own_slot);
  }
  return *own_slot;
}

WaitSlot& WaitSlots::Take() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) {
    auto* slot = new WaitSlot;
    slot->next = first_;
    first_ = slot;
    return *slot;
  }
  WaitSlot* slot = free_.back();
  free_.pop_back();
  return *slot;
}

// The weak references stay until the slot's next thread replaces them, because a thread that is
// ending has no JNIEnv.
void WaitSlots::Return(WaitSlot& slot) {
  slot.is_open = false;
  slot.idle_rule_version = -1;
  const std::lock_guard lock(mutex_);
  free_.push_back(&slot);
}

bool WaitSlots::Switch(Source source, bool is_on) {
  if (IsOn(source) == is_on) return false;
  since_[static_cast<size_t>(source)] = is_on ? Clock::now() : Clock::time_point::max();
  return true;
}

}  // namespace vmpulse::jvm
