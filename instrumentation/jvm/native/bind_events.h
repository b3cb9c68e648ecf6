// Follows the binding of native methods, and puts the agent's code in front of some of the JDK's.
#ifndef VMPULSE_JVM_NATIVE_BIND_EVENTS_H_
#define VMPULSE_JVM_NATIVE_BIND_EVENTS_H_

#include <jvmti.h>

#include <array>
#include <atomic>
#include <functional>
#include <string>
#include <utility>

#include "jvm/java_calls.h"
#include "jvm/native/native_methods.h"
#include "jvm/vm.h"

namespace vmpulse::jvm {

// One wrapped method. Its hook calls `next`: the JDK's code, or another agent's wrapper of that.
struct Wrapper {
  void* hook;
  std::atomic<jmethodID> method = nullptr;
  std::atomic<void*> next = nullptr;
};

// Another agent may come to call our hook from a wrapper that we in turn call. So each hook has one
// of these per thread, and when it is entered a second time it goes straight to the JDK's code.
class Reentry {
 public:
  bool Enter() { return !std::exchange(is_inside_, true); }
  void Leave() { is_inside_ = false; }

  // For binding a native method of the JDK's modules: see Binder.java. Throws what `work` throws.
  void RunAsBootCode(Java& java, std::function<void()> work);

 private:
  bool is_inside_ = false;
};

// There is one. Only the thread that is configuring the agent may call it.
class BindEvents {
 public:
  using Observer = void (*)(const std::string& library);

  BindEvents(Vm& vm, NativeMethods& methods);

  // For good: a wrapper needs the events even once its probe is off.
  void Listen();

  // It is told of each bind, on the binding thread.
  void set_observer(Observer observer) { observer_ = observer; }

  // `plain.code` does just what the JDK's code does. It is bound in its place, which makes the JVM
  // ask every agent again, so that none loses its own wrapper. Does nothing the second time.
  void Wrap(Java& java, jclass type, const Java::Native& plain, Wrapper& wrapper);

  // For binding a native method of the JDK's modules: see Binder.java. Throws what `work` throws.
  void RunAsBootCode(Java& java, std::function<void()> work);

 private:
  static void JNICALL OnBind(jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jmethodID method,
                             void* code, void** new_code);

  static inline BindEvents* instance = nullptr;
  Vm& vm_;
  NativeMethods& methods_;
  std::atomic<Observer> observer_ = nullptr;
  std::array<std::atomic<Wrapper*>, 2> wrappers_{};
  size_t wrapper_count_ = 0;
  jclass binder_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_NATIVE_BIND_EVENTS_H_
