#include "jvm/hotspot/java_threads.h"

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

void JavaThreads::FindFields(Java& java) {
  if (!is_started()) id_ = java.Field(java.Class("java/lang/Thread"), "tid", "J");
}

std::vector<jthread> JavaThreads::PlatformThreads(Java& java) const {
  jint count = 0;
  jthread* list = nullptr;
  Check(vm_.jvmti()->GetAllThreads(&count, &list), "GetAllThreads");
  const auto owned = vm_.Own(list);
  java.EnsureCapacity(3 * count);  // Each may also get a reference to its blocker and its owner.
  return {list, list + count};
}

// The carrier's continuation runs a Runnable that has captured the virtual thread. JVMTI's
// extension GetVirtualThread is not used, because it can give that thread a state.
jthread JavaThreads::Mounted(Java& java, jthread thread) {
  if (!virtual_threads_.is_in_use()) return thread;
  if (target_ == nullptr) {
    continuation_ =
        java.Field(java.Class("java/lang/Thread"), "cont", "Ljdk/internal/vm/Continuation;");
    target_ = java.Field(virtual_threads_.continuation_class(), "target", "Ljava/lang/Runnable;");
  }
  JNIEnv* env = java.env();
  jobject continuation = env->GetObjectField(thread, continuation_);
  if (continuation == nullptr ||
      env->IsInstanceOf(continuation, virtual_threads_.continuation_class()) == JNI_FALSE) {
    return thread;
  }
  jobject target = env->GetObjectField(continuation, target_);
  if (thread_of_target_ == nullptr) {
    jclass type = env->GetObjectClass(target);
    // In the first updates of JDK 21, the Runnable is a lambda.
    const char* name = vm_.Fields(type).contains("arg$1") ? "arg$1" : "val$vthread";
    thread_of_target_ = java.Field(type, name, "Ljava/lang/VirtualThread;");
  }
  jthread mounted = env->GetObjectField(target, thread_of_target_);
  env->DeleteLocalRef(target);
  env->DeleteLocalRef(continuation);
  return mounted;
}

}  // namespace vmpulse::jvm
