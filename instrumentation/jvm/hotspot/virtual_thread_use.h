// Notices that the application has virtual threads, before the first one runs.
//
// While certain JVMTI events are on, HotSpot keeps a state for each virtual thread that causes one.
// That slows the thread down, and keeps it alive after the application has abandoned it. Listening
// only to platform threads does not help, so such events must be switched off in time.
#ifndef VMPULSE_JVM_HOTSPOT_VIRTUAL_THREAD_USE_H_
#define VMPULSE_JVM_HOTSPOT_VIRTUAL_THREAD_USE_H_

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "jvm/jvmti/event_dispatcher.h"
#include "jvm/jvmti/java_calls.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

class VirtualThreadUse {
 public:
  VirtualThreadUse(const Vm& vm, EventDispatcher& events);

  // For probes' constructors. The function is called once, on any thread, when is_in_use() has
  // become true. The first carrier thread waits for it.
  void OnFirstUse(std::function<void()> function) { on_first_use_.push_back(std::move(function)); }

  // Starts to watch, for the rest of the JVM's life. Before JDK 21 it does nothing. Throws Error.
  void Watch(Java& java);

  // Looks again, and returns is_in_use(). That also finds a scheduler which starts no thread.
  bool Refresh(JNIEnv* env);

  [[nodiscard]] bool is_in_use() const { return is_in_use_; }

  [[nodiscard]] bool IsVirtual(JNIEnv* env, jthread thread) const {
    jclass type = thread_class_;
    return type != nullptr && thread != nullptr && env->IsInstanceOf(thread, type) == JNI_TRUE;
  }

  // These two classes are initialised once is_in_use() is true.
  [[nodiscard]] jclass thread_class() const { return thread_class_; }
  [[nodiscard]] jclass continuation_class() const { return continuation_class_; }

 private:
  const Vm& vm_;
  Listener& on_thread_start_;
  std::vector<std::function<void()>> on_first_use_;
  std::atomic<jclass> thread_class_ = nullptr;
  std::atomic<jclass> continuation_class_ = nullptr;
  std::atomic<jstring> continuation_name_ = nullptr;
  std::mutex mutex_;
  std::atomic<bool> is_in_use_ = false;
  std::atomic<bool> has_told_all_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_VIRTUAL_THREAD_USE_H_
