// The demo's native library, libleak.so. It has the commonest JNI bug: a global handle that is made
// on every call and never deleted.
#include <jni.h>

JNIEXPORT void JNICALL Java_DemoWorkload_remember(JNIEnv* env, jclass type, jobject listener) {
  (void)type;
  (*env)->NewGlobalRef(env, listener);
}

// The same done properly, so that the dashboard has deletions to set against the creations.
JNIEXPORT void JNICALL Java_DemoWorkload_borrow(JNIEnv* env, jclass type, jobject listener) {
  (void)type;
  (*env)->DeleteGlobalRef(env, (*env)->NewGlobalRef(env, listener));
}
