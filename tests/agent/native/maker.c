/* A JNI library that makes handles in known numbers. java/work/Natives.java says how many. */
#include <jni.h>
#include <stdint.h>
#include <unistd.h>

enum { kMostKept = 1 << 16 };
static jobject kept[2][kMostKept];
static unsigned counts[2];

JNIEXPORT void JNICALL Java_work_Natives_leak(JNIEnv* env, jclass type, jint globals, jint weaks) {
  for (jint i = 0; i < globals; ++i)
    kept[0][counts[0]++ % kMostKept] = (*env)->NewGlobalRef(env, type);
  for (jint i = 0; i < weaks; ++i)
    kept[1][counts[1]++ % kMostKept] = (*env)->NewWeakGlobalRef(env, type);
}

JNIEXPORT jlong JNICALL Java_work_Natives_take(JNIEnv* env, jclass type, jboolean is_weak) {
  (void)env, (void)type;
  return (intptr_t)kept[is_weak][--counts[is_weak] % kMostKept];
}

/* It is compiled with optimisation, which makes this a jump. */
JNIEXPORT jobject JNICALL Java_work_Natives_tail_1call(JNIEnv* env, jclass type, jobject object) {
  (void)type;
  return (*env)->NewGlobalRef(env, object);
}

JNIEXPORT void JNICALL Java_work_Natives_useLocals(JNIEnv* env, jclass type, jintArray array,
                                                   jstring text) {
  (void)type;
  jclass string_class = (*env)->GetObjectClass(env, text);
  jmethodID concat =
      (*env)->GetMethodID(env, string_class, "concat", "(Ljava/lang/String;)Ljava/lang/String;");
  jmethodID intern = (*env)->GetMethodID(env, string_class, "intern", "()Ljava/lang/String;");
  (*env)->DeleteLocalRef(env, string_class);

  (*env)->PushLocalFrame(env, 4);
  jstring doubled = (*env)->CallObjectMethod(env, text, concat, text);
  if ((*env)->ExceptionCheck(env) || (*env)->GetStringLength(env, doubled) != 8) {
    (*env)->FatalError(env, "the argument did not arrive");
  }
  (*env)->PopLocalFrame(env, doubled);

  (*env)->PushLocalFrame(env, 4);
  (*env)->DeleteLocalRef(env, (*env)->NewDirectByteBuffer(env, kept, 8));
  (*env)->PopLocalFrame(env, NULL);
  (*env)->CallObjectMethod(env, text, intern);
  if ((*env)->ExceptionCheck(env)) return;

  void* elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  const jchar* characters = (*env)->GetStringCritical(env, text, NULL);
  usleep(1000);
  (*env)->ReleaseStringCritical(env, text, characters);
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

JNIEXPORT void JNICALL Java_work_Natives_churn(JNIEnv* env, jclass type, jobject object) {
  (void)type;
  (*env)->PushLocalFrame(env, 4);
  jobject global = (*env)->NewGlobalRef(env, object);
  (*env)->DeleteWeakGlobalRef(env, (*env)->NewWeakGlobalRef(env, (*env)->NewLocalRef(env, object)));
  (*env)->DeleteGlobalRef(env, global);
  (*env)->PopLocalFrame(env, NULL);
}

JNIEXPORT void JNICALL Java_work_Natives_makeAndDelete(JNIEnv* env, jclass type) {
  (*env)->DeleteGlobalRef(env, (*env)->NewGlobalRef(env, type));
}
