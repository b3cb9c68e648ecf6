// Calls into Java, for the agent's own work.
#ifndef VMPULSE_JVM_JAVA_CALLS_H_
#define VMPULSE_JVM_JAVA_CALLS_H_

#include <jni.h>

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "jvm/vm.h"

namespace vmpulse::jvm {

// A frame of local references, which all go with it. It belongs to the thread that made it. A Java
// exception is cleared and becomes a Failure.
class Java {
 public:
  Java(const Vm& vm, JNIEnv* env);
  ~Java() { env_->PopLocalFrame(nullptr); }
  Java(const Java&) = delete;
  Java& operator=(const Java&) = delete;

  [[nodiscard]] JNIEnv* env() const { return env_; }

  // For local references that JVMTI has just handed out.
  void MakeRoomFor(jint references);

  // Initialises it too.
  jclass Class(const char* name);
  jmethodID Method(jclass type, const char* name, const char* signature);
  jfieldID Field(jclass type, const char* name, const char* signature);

  // Defines one of the classes from java/ in the boot loader, and binds its native method.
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

  template <typename Result = jobject, typename... Arguments>
  Result CallStatic(jclass type, const char* name, const char* signature, Arguments... arguments) {
    jmethodID method = Checked(env_->GetStaticMethodID(type, name, signature), name);
    if constexpr (std::is_void_v<Result>) {
      env_->CallStaticVoidMethod(type, method, arguments...);
      Check(name);
    } else {
      return Checked(env_->CallStaticObjectMethod(type, method, arguments...), name);
    }
  }

  // With the constructor that takes nothing.
  jobject New(jclass type);

  // A global reference. Only for what belongs to the JDK, since it would keep a loader alive.
  template <typename Reference>
  Reference Keep(Reference object) {
    return static_cast<Reference>(Checked(env_->NewGlobalRef(object), "NewGlobalRef"));
  }

  jstring String(const char* text) { return Checked(env_->NewStringUTF(text), "NewStringUTF"); }
  std::string Text(jobject string);  // empty for null
  jsize Length(jobject array);       // 0 for null
  jobject Element(jobject array, jsize index);
  std::vector<jobject> Items(jobject list);  // for a short one

  // Throws if the last call left an exception.
  void Check(const char* what);

  template <typename Result>
  Result Checked(Result result, const char* what) {
    Check(what);
    return result;
  }

 private:
  jmethodID MethodOf(jobject object, const char* name, const char* signature);

  const OwnWork own_work_;
  const Vm& vm_;
  JNIEnv* env_;
};

// While it exists, the calling thread alone has this table of JNI functions. That shows us what the
// JDK's native code passes to one of them.
class PrivateTable {
 public:
  PrivateTable(JNIEnv* env, const jniNativeInterface& table)
      : env_(env), usual_(std::exchange(env->functions, &table)) {}
  ~PrivateTable() { env_->functions = usual_; }
  PrivateTable(const PrivateTable&) = delete;
  PrivateTable& operator=(const PrivateTable&) = delete;

 private:
  JNIEnv* env_;
  const jniNativeInterface* usual_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JAVA_CALLS_H_
