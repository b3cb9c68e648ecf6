/* A JNI library that holds the JVM at the end of its exit, until its standard input is closed. The
 * JVM calls agents in the order in which they came, so ours has stopped waiting for its last poll
 * by then. That poll can thus finish however slow the machine is. */
#include <jvmti.h>
#include <stdio.h>

static void JNICALL OnDeath(jvmtiEnv* jvmti, JNIEnv* env) {
  (void)jvmti, (void)env;
  while (getchar() != EOF) continue;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  (void)reserved;
  jvmtiEnv* jvmti = NULL;
  if ((*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiEventCallbacks callbacks = {.VMDeath = OnDeath};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
  return JNI_VERSION_1_8;
}
