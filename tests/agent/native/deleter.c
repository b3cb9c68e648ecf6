/* A JNI library that deletes the handles which maker.c made. */
#include <jni.h>
#include <stdint.h>

JNIEXPORT void JNICALL Java_work_Natives_release(JNIEnv* env, jclass type, jlong address,
                                                 jboolean is_weak) {
  (void)type;
  jobject handle = (jobject)(intptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
  (is_weak ? (*env)->DeleteWeakGlobalRef : (*env)->DeleteGlobalRef)(env, handle);
}
