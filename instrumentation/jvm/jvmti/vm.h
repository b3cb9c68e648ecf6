// A wrapper of the JVM's tool interface, JVMTI.
#ifndef VMPULSE_JVM_JVMTI_VM_H_
#define VMPULSE_JVM_JVMTI_VM_H_

#include <jvmti.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace vmpulse::jvm {

// Unless it says otherwise, a method throws Error if the JVM refuses.
class Vm {
 public:
  struct Deallocator {
    jvmtiEnv* jvmti;
    void operator()(void* memory) const { jvmti->Deallocate(static_cast<unsigned char*>(memory)); }
  };
  // Owns memory that JVMTI allocated.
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

  // Returns a system property as it was at start-up, or an empty string if it was not set.
  [[nodiscard]] std::string Property(const char* name) const;

  // Returns the address of a function that libjvm.so exports.
  static void* Function(const char* name);

  // TryAcquire returns false if the JVM does not grant the capabilities, and Acquire throws.
  [[nodiscard]] bool TryAcquire(const jvmtiCapabilities& capabilities) const;
  void Acquire(const jvmtiCapabilities& capabilities) const;

  // Returns a copy of the table of JNI functions. The JVM must allocate it, because the table is
  // longer in later JDKs than in the header that the agent was built with.
  [[nodiscard]] Owned<jniNativeInterface> JniFunctions() const;
  void PatchJniFunctions(const std::function<void(jniNativeInterface&)>& patch) const;

  [[nodiscard]] bool IsInitialised(jclass type) const;

  // Returns the fields that a class declares, by name. Unlike JNI's search for a field that may be
  // missing, this makes no exception, and so needs no free memory.
  [[nodiscard]] std::map<std::string, jfieldID, std::less<>> Fields(jclass type) const;

  // These return the signature of a class, and are safe in any event that has a JNIEnv. The name is
  // read each time. Caching it would take JVMTI's tags, whose table has one lock for all threads.
  [[nodiscard]] Owned<char> Signature(jclass type) const;
  [[nodiscard]] Owned<char> SignatureOf(JNIEnv* env, jobject object) const {
    return Signature(env->GetObjectClass(object));
  }

 private:
  jvmtiEnv* jvmti_ = nullptr;
  int version_ = 0;
};

// A helper for PatchJniFunctions. It puts the hook in the table, and saves the function that was
// there in `next`. The hook's template arguments are deduced from the table's entry.
template <auto kFunction>
void Hook(jniNativeInterface& table, jniNativeInterface& next,
          std::remove_reference_t<decltype(table.*kFunction)> hook) {
  next.*kFunction = std::exchange(table.*kFunction, hook);
}

// Throws Error unless the result of the JVMTI function is JVMTI_ERROR_NONE.
void Check(jvmtiError error, const char* function);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_VM_H_
