#include "jvm/hotspot/virtual_thread_use.h"

namespace vmpulse::jvm {

VirtualThreadUse::VirtualThreadUse(const Vm& vm, EventDispatcher& events)
    : vm_(vm),
      on_thread_start_(events.AddListener<&jvmtiEventCallbacks::ThreadStart>(
          [this](JNIEnv* env, jthread) { Refresh(env); })) {}

// This loads no class, because memory may be short: the JVM has VirtualThread from its start. Nor
// does it initialise that class, which would read the scheduler's settings before main can set
// them.
void VirtualThreadUse::Watch(Java& java) {
  if (vm_.version() < 21) return;
  if (continuation_name_ == nullptr) {
    thread_class_ = java.NewGlobal(java.LoadClass("java/lang/VirtualThread"));
    continuation_name_ = java.NewGlobal(java.String("java.lang.VirtualThread$VThreadContinuation"));
  }
  on_thread_start_.SetEnabled(true);
  Refresh(java.env());
}

// The continuation's class is initialised when the first virtual thread is constructed. The class
// VirtualThread itself tells nothing, because reading the platform's beans can initialise it.
bool VirtualThreadUse::Refresh(JNIEnv* env) {
  if (has_told_all_) return true;
  jclass type = continuation_name_ == nullptr ? nullptr : FindLoadedClass(env, continuation_name_);
  if (type == nullptr || !vm_.IsInitialised(type)) return false;
  const std::lock_guard lock(mutex_);
  if (!is_in_use_) {
    continuation_class_ = static_cast<jclass>(env->NewGlobalRef(type));
    is_in_use_ = true;
    for (const std::function<void()>& function : on_first_use_)
      IgnoreErrors([&function] { function(); });
    has_told_all_ = true;
  }
  return true;
}

}  // namespace vmpulse::jvm
