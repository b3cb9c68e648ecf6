// Finds the library that implements a native method, and the library that calls a JNI function.
#ifndef VMPULSE_JVM_JVMTI_NATIVE_METHODS_H_
#define VMPULSE_JVM_JVMTI_NATIVE_METHODS_H_

#include <jvmti.h>

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "jvm/jvmti/libraries.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

// Thread-safe. Methods return a library's label, or null for a library that is not counted. The
// agent is never counted. The JVM is not counted as a caller, because it implements some JNI
// functions by calling others.
class NativeMethods {
 public:
  explicit NativeMethods(const Vm& vm);

  // Records the code to which the JVM has bound a method, and returns its library.
  const std::string* RecordBind(jmethodID method, const void* code);

  // Returns the library that called a JNI function, given the function's return address.
  const std::string* Caller(JNIEnv* env, const void* return_address);

  // Acts as Caller but usually avoids the dynamic linker's lock, for very frequent calls. A library
  // that is loaded at the address of an unloaded one is noticed only when its first method is
  // bound.
  const std::string* CachedCaller(JNIEnv* env, const void* return_address);

  // Records that another agent has put this code in front of our JNI hooks. Its library then only
  // passes calls on, and is not taken for their caller.
  void RecordInterposer(const void* code);

  // Returns whether the code belongs to the JVM, to the JDK's libjava.so or to this agent.
  bool IsJdkOrAgent(const void* code);

  // Returns the native method that the calling thread is running, or null.
  [[nodiscard]] jmethodID Current() const;

 private:
  const std::string* LibraryOf(JNIEnv* env, jmethodID method);
  const std::string* Search(JNIEnv* env, jmethodID method);
  const std::string* UnlessAgent(const std::string* library) const;
  const std::string* UnlessAgentOrJvm(const std::string* library) const;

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

#endif  // VMPULSE_JVM_JVMTI_NATIVE_METHODS_H_
