// Follows the binding of native methods, and puts the agent's code in front of some of the JDK's.
#ifndef VMPULSE_JVM_HOTSPOT_BIND_EVENTS_H_
#define VMPULSE_JVM_HOTSPOT_BIND_EVENTS_H_

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <string>
#include <utility>

#include "jvm/jvmti/event_dispatcher.h"
#include "jvm/jvmti/java_calls.h"
#include "jvm/jvmti/native_methods.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

// Only the thread that is configuring the agent may call this class.
class BindEvents {
 public:
  BindEvents(const Vm& vm, EventDispatcher& events, NativeMethods& methods);

  // Starts to record each bind in NativeMethods, for the rest of the JVM's life. Throws Error.
  void StartRecording();

  // The function gets the label of the library of each method that is bound, on the binding thread.
  // Enabling the listener starts the recording.
  Listener& AddListener(std::function<void(const std::string& library)> function) {
    return library_bound_.AddListener(std::move(function));
  }

  // Runs `work` below a Java frame of the boot loader, which it takes to bind a native method of
  // the JDK without a warning: see Binder.java. Throws Error, and what `work` throws.
  void RunAsBootCode(Java& java, std::function<void()> work);

  // Returns the code to which a method of the JDK is bound, if that is another agent's, or else
  // null. Throws Error.
  void* ForeignCode(Java& java, jclass type, jmethodID method) const;

 private:
  const Vm& vm_;
  NativeMethods& methods_;
  Event<const std::string&> library_bound_;
  Listener& recorder_;
  jclass binder_ = nullptr;
};

// Makes the JVM call a hook of the agent in place of one native method of the JDK.
class MethodWrapper {
 public:
  // A probe's constructor creates the wrapper, because it adds a listener.
  MethodWrapper(EventDispatcher& events, BindEvents& binds, void* hook);

  // Installs the hook for the rest of the JVM's life. Later calls do nothing. `plain.code` must do
  // just what the JDK's code does. It is bound in place of that code, which makes the JVM send a
  // new bind event to every agent. Other agents keep their own hooks. Throws Error.
  void Install(Java& java, jclass type, const Java::Native& plain);

  // Returns what the hook must call: the plain code, or another agent's wrapper of it. It is null
  // until the hook is installed.
  [[nodiscard]] void* next() const { return next_; }

 private:
  BindEvents& binds_;
  Listener& listener_;
  std::atomic<jmethodID> method_ = nullptr;
  std::atomic<void*> next_ = nullptr;
};

// Another agent's wrapper, which our hook calls, may in turn call our hook. So each hook has one of
// these per thread, and when it is entered a second time it goes straight to the JDK's code.
class ReentryGuard {
 public:
  // Returns false if the thread is already inside the hook.
  bool Enter() { return !std::exchange(is_inside_, true); }
  void Leave() { is_inside_ = false; }

 private:
  bool is_inside_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_BIND_EVENTS_H_
