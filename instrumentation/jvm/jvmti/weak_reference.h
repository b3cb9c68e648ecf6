// A reference that outlasts a call from the JVM, and does not keep its object alive.
#ifndef VMPULSE_JVM_JVMTI_WEAK_REFERENCE_H_
#define VMPULSE_JVM_JVMTI_WEAK_REFERENCE_H_

#include <jni.h>

namespace vmpulse::jvm {

// Deleting the reference takes a JNIEnv, so its owner must call Reset before it drops the object.
template <typename Reference = jobject>
class WeakReference {
 public:
  WeakReference() = default;
  WeakReference(const WeakReference&) = delete;
  WeakReference& operator=(const WeakReference&) = delete;

  void Reset(JNIEnv* env, Reference object = nullptr) {
    if (weak_ != nullptr) env->DeleteWeakGlobalRef(weak_);
    weak_ = object == nullptr ? nullptr : env->NewWeakGlobalRef(object);
  }

  // The object must not be null.
  [[nodiscard]] bool RefersTo(JNIEnv* env, Reference object) const {
    return weak_ != nullptr && env->IsSameObject(weak_, object) == JNI_TRUE;
  }

  // Returns a local reference, or null if the object has been collected.
  [[nodiscard]] Reference Get(JNIEnv* env) const {
    return weak_ == nullptr ? nullptr : static_cast<Reference>(env->NewLocalRef(weak_));
  }

 private:
  jweak weak_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_WEAK_REFERENCE_H_
