// Calls into Java, for the agent's own work.
#ifndef VMPULSE_JVM_JVMTI_JAVA_CALLS_H_
#define VMPULSE_JVM_JVMTI_JAVA_CALLS_H_

#include <jni.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "jvm/jvmti/agent_work.h"
#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

// An object of this class is a frame of local references, which are all freed with it. Only the
// thread that created it may use it. A Java exception in any call is cleared and thrown as an
// Error.
class Java {
 public:
  Java(const Vm& vm, JNIEnv* env);
  ~Java() { env_->PopLocalFrame(nullptr); }
  Java(const Java&) = delete;
  Java& operator=(const Java&) = delete;

  [[nodiscard]] JNIEnv* env() const { return env_; }

  // Makes room for local references that JVMTI has just returned, or -Xcheck:jni would warn.
  void EnsureCapacity(jint references);

  // These find a class of the boot loader. Class also initialises it. If an initialiser runs out of
  // memory, the class stays broken for the application too, so a probe must initialise all the
  // classes that it needs in its Start.
  jclass LoadClass(const char* name);
  jclass Class(const char* name);
  jmethodID Method(jclass type, const char* name, const char* signature);
  jfieldID Field(jclass type, const char* name, const char* signature);

  // Defines one of the classes from java/ in the boot loader. The second form also binds its native
  // method.
  jclass Define(std::string_view class_file);
  struct Native {
    const char* name;
    const char* signature;
    void* code;
  };
  jclass Define(std::string_view class_file, const Native& native);
  void Bind(jclass type, const Native& native);

  // Result is void, jint, jlong or jobject.
  template <typename Result = jobject, typename... Arguments>
  Result Call(jobject object, const char* name, const char* signature, Arguments... arguments) {
    jmethodID method = MethodOf(object, name, signature);
    if constexpr (std::is_void_v<Result>) {
      env_->CallVoidMethod(object, method, arguments...);
      Check(name);
    } else if constexpr (std::is_same_v<Result, jint>) {
      return Checked(env_->CallIntMethod(object, method, arguments...), name);
    } else if constexpr (std::is_same_v<Result, jlong>) {
      return Checked(env_->CallLongMethod(object, method, arguments...), name);
    } else {
      return Checked(env_->CallObjectMethod(object, method, arguments...), name);
    }
  }

  // Result is void, jboolean or jobject.
  template <typename Result = jobject, typename... Arguments>
  Result CallStatic(jclass type, const char* name, const char* signature, Arguments... arguments) {
    jmethodID method = Checked(env_->GetStaticMethodID(type, name, signature), name);
    if constexpr (std::is_void_v<Result>) {
      env_->CallStaticVoidMethod(type, method, arguments...);
      Check(name);
    } else if constexpr (std::is_same_v<Result, jboolean>) {
      return Checked(env_->CallStaticBooleanMethod(type, method, arguments...), name);
    } else {
      return Checked(env_->CallStaticObjectMethod(type, method, arguments...), name);
    }
  }

  // These read a field, even a private one.
  jobject ObjectField(jobject object, const char* name, const char* signature);
  jobject StaticField(jclass type, const char* name, const char* signature);
  jint IntField(jobject object, const char* name);

  template <typename... Arguments>
  jobject New(jclass type, const char* signature = "()V", Arguments... arguments) {
    return Checked(env_->NewObject(type, Method(type, "<init>", signature), arguments...),
                   "a constructor");
  }

  // Returns a global reference. Use it only for objects of the JDK, because it would keep an
  // application's class loader alive.
  template <typename Reference>
  Reference NewGlobal(Reference object) {
    return static_cast<Reference>(Checked(env_->NewGlobalRef(object), "NewGlobalRef"));
  }

  jstring String(const char* text) { return Checked(env_->NewStringUTF(text), "NewStringUTF"); }
  std::string Text(jobject string);  // Returns an empty string for null.
  jbyteArray ByteArray(std::string_view bytes);
  std::string Bytes(jobject byte_array);
  jsize Length(jobject array);  // Returns 0 for null.
  jobject Element(jobject array, jsize index);
  std::vector<jobject> Items(jobject list);  // The list must be short.

  // Throws if the last call left an exception.
  void Check(const char* what);

  template <typename Result>
  Result Checked(Result result, const char* what) {
    Check(what);
    return result;
  }

 private:
  jmethodID MethodOf(jobject object, const char* name, const char* signature);

  const AgentWork agent_work_;
  const Vm& vm_;
  JNIEnv* env_;
};

// Returns a class of the boot loader if it is loaded already, and otherwise null. That needs no
// free memory. The name has dots.
jclass FindLoadedClass(JNIEnv* env, jstring name);

// While an object of this class exists, the calling thread alone uses the given table of JNI
// functions. That lets the agent see what the JDK's native code passes to one of them.
class ScopedJniTable {
 public:
  ScopedJniTable(JNIEnv* env, const jniNativeInterface& table)
      : env_(env), usual_(std::exchange(env->functions, &table)) {}
  ~ScopedJniTable() { env_->functions = usual_; }
  ScopedJniTable(const ScopedJniTable&) = delete;
  ScopedJniTable& operator=(const ScopedJniTable&) = delete;

 private:
  JNIEnv* env_;
  const jniNativeInterface* usual_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_JAVA_CALLS_H_
