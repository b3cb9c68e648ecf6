#include "jvm/hotspot/virtual_thread_use.h"

namespace vmpulse::jvm {

VirtualThreadUse::VirtualThreadUse(const Vm& vm, EventDispatcher& events)
    : vm_(vm),
      on_thread_start_(events.AddListener<&jvmtiEventCallbacks::ThreadStart>(
          [this](JNIEnv*, jthread) { Refresh(); })) {}

// Neither class is initialised here, because VirtualThread would read the scheduler's settings
// before main can set them.
void VirtualThreadUse::Watch(Java& java) {
  if (vm_.version() < 21) return;
  if (continuation_class_ == nullptr) {
    jclass continuation = java.LoadClass("java/lang/VirtualThread$VThreadContinuation");
    thread_class_ = java.NewGlobal(java.LoadClass("java/lang/VirtualThread"));
    continuation_class_ = java.NewGlobal(continuation);
  }
  on_thread_start_.SetEnabled(true);
  Refresh();
}

// The continuation's class is initialised when the first virtual thread is constructed. The class
// VirtualThread itself tells nothing, because reading the platform's beans can initialise it.
bool VirtualThreadUse::Refresh() {
  if (has_told_all_) return true;
  if (continuation_class_ == nullptr || !vm_.IsInitialised(continuation_class_)) return false;
  const std::lock_guard lock(mutex_);
  if (!is_in_use_.exchange(true)) {
    for (const std::function<void()>& function : on_first_use_)
      IgnoreErrors([&function] { function(); });
    has_told_all_ = true;
  }
  return true;
}

}  // namespace vmpulse::jvm
