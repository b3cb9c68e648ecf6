// A reference that keeps its object alive as long as it exists itself.
#ifndef VMPULSE_JVM_JVMTI_GLOBAL_REFERENCE_H_
#define VMPULSE_JVM_JVMTI_GLOBAL_REFERENCE_H_

#include <jni.h>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// Any thread of the JVM may destroy it.
class GlobalReference {
 public:
  GlobalReference(Java& java, jobject object) : object_(java.NewGlobal(object)) {
    java.env()->GetJavaVM(&java_vm_);
  }
  ~GlobalReference() {
    const AgentWork agent_work;
    if (JNIEnv* env = CurrentEnv()) env->DeleteGlobalRef(object_);
  }
  GlobalReference(const GlobalReference&) = delete;
  GlobalReference& operator=(const GlobalReference&) = delete;

  [[nodiscard]] jobject get() const { return object_; }

  // Returns null unless the calling thread is one of the JVM's.
  [[nodiscard]] JNIEnv* CurrentEnv() const {
    void* env = nullptr;
    java_vm_->GetEnv(&env, JNI_VERSION_1_8);
    return static_cast<JNIEnv*>(env);
  }

 private:
  JavaVM* java_vm_ = nullptr;
  jobject object_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_GLOBAL_REFERENCE_H_
