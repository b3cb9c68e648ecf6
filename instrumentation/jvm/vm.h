// The JVM, through its tool interface.
#ifndef VMPULSE_JVM_VM_H_
#define VMPULSE_JVM_VM_H_

#include <jvmti.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace vmpulse::jvm {

// Unless it says otherwise, a method throws Failure if the JVM refuses.
class Vm {
 public:
  struct Deallocator {
    jvmtiEnv* jvmti;
    void operator()(void* memory) const { jvmti->Deallocate(static_cast<unsigned char*>(memory)); }
  };
  // Memory that JVMTI handed out.
  template <typename T>
  using Owned = std::unique_ptr<T, Deallocator>;

  explicit Vm(JavaVM* java_vm);

  [[nodiscard]] jvmtiEnv* jvmti() const { return jvmti_; }
  [[nodiscard]] int version() const { return version_; }  // 8, 11, 17, …

  template <typename T>
  Owned<T> Own(T* memory) const {
    return {memory, {jvmti_}};
  }

  void AwaitLivePhase() const;

  // As the JVM was started with it. Empty if it has no such property.
  [[nodiscard]] std::string Property(const char* name) const;

  // A function that libjvm.so exports.
  static void* Function(const char* name);

  // False if the JVM will not grant it.
  [[nodiscard]] bool TryAcquire(const jvmtiCapabilities& capabilities) const;
  void Acquire(const jvmtiCapabilities& capabilities) const;

  // All callbacks are filled in first and installed once: HotSpot replaces them without a lock.
  jvmtiEventCallbacks& callbacks() { return callbacks_; }
  void InstallCallbacks() const;
  void Listen(std::initializer_list<jvmtiEvent> events, bool is_on) const;

  // The JVM's own table of JNI functions, which is longer in later JDKs than in our header.
  [[nodiscard]] Owned<jniNativeInterface> JniFunctions() const;
  void PatchJniFunctions(const std::function<void(jniNativeInterface&)>& patch) const;

  // These are safe in any event with a JNIEnv. Reading a class's name each time needs no tags,
  // whose table has one lock for all threads.
  [[nodiscard]] Owned<char> Signature(jclass type) const;
  [[nodiscard]] Owned<char> SignatureOf(JNIEnv* env, jobject object) const {
    return Signature(env->GetObjectClass(object));
  }

 private:
  jvmtiEnv* jvmti_ = nullptr;
  int version_ = 0;
  jvmtiEventCallbacks callbacks_{};
};

// For PatchJniFunctions: puts the hook in the table, and what was there in `next`. The hook's
// parameters are deduced from its place.
template <auto kFunction>
void Hook(jniNativeInterface& table, jniNativeInterface& next,
          std::remove_reference_t<decltype(table.*kFunction)> hook) {
  next.*kFunction = std::exchange(table.*kFunction, hook);
}

// Throws Failure unless it is JVMTI_ERROR_NONE.
void Check(jvmtiError error, const char* function);

// While one exists, what its thread does in the JVM is the agent's own work and is not counted.
class OwnWork {
 public:
  OwnWork() { ++depth; }
  ~OwnWork() { --depth; }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  static bool IsUnderWay() { return depth > 0; }

 private:
  static inline constinit thread_local int depth = 0;
};

// For all work on the application's threads. No exception may reach the JVM's frames, so an event
// that cannot be handled, for lack of memory or because the JVM is dying, goes uncounted.
template <typename Work>
void Guarded(Work work) {
  try {
    work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

// The same, for an event that does not count if the agent caused it.
template <typename Work>
void OnEvent(Work work) {
  if (!OwnWork::IsUnderWay()) Guarded(work);
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_VM_H_
