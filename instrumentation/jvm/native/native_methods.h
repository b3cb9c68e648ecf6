// Which library is behind each native method, and so behind each call of a JNI function.
#ifndef VMPULSE_JVM_NATIVE_NATIVE_METHODS_H_
#define VMPULSE_JVM_NATIVE_NATIVE_METHODS_H_

#include <jvmti.h>

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "jvm/native/libraries.h"
#include "jvm/vm.h"

namespace vmpulse::jvm {

// Thread-safe. Where a method returns a library, null is one that does not count: the agent, and as
// a caller the JVM, which makes some JNI functions out of others.
class NativeMethods {
 public:
  explicit NativeMethods(const Vm& vm);

  // Remembers what the JVM has bound the method to.
  const std::string* NoteBind(jmethodID method, const void* code);

  // The library that called a JNI function which will return to that address.
  const std::string* Caller(JNIEnv* env, const void* return_address);

  // The same without the dynamic linker's lock, for calls that come by the million. A library that
  // takes the place of an unloaded one is noticed only when its first method is bound.
  const std::string* QuickCaller(JNIEnv* env, const void* return_address);

  // Another agent has put this code in front of our hooks, so its library is nobody's caller.
  void NoteInterposer(const void* code);

  // The method whose native code the calling thread is in, or null.
  [[nodiscard]] jmethodID Current() const;

 private:
  const std::string* LibraryOf(JNIEnv* env, jmethodID method);
  const std::string* Search(JNIEnv* env, jmethodID method);
  const std::string* Foreign(const std::string* library) const;
  const std::string* ForeignCaller(const std::string* library) const;

  const Vm& vm_;
  Libraries libraries_;
  const std::string* agent_;
  const std::string* jvm_;
  std::mutex mutex_;
  std::unordered_map<jmethodID, const std::string*> bound_;
  std::atomic<const std::string*> interposer_ = nullptr;
  const std::string unknown_ = "unspecified";
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_NATIVE_NATIVE_METHODS_H_
