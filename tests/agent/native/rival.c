/* An agent that competes with ours. It requires the allocation sampler if the JVM has one,
 * wraps Throwable.fillInStackTrace and NewGlobalRef, and prints at exit how often each was called.
 * If its option names a file, it keeps the world stopped in a collection for as long as that
 * exists.
 */
#include <jvmti.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef jobject (*Fill)(JNIEnv*, jobject, jint);
typedef union {
  Fill function;
  void* address;
} Code;

static Code next_fill;
static jobject (*next_new)(JNIEnv*, jobject);
static char* stop_file;
static atomic_int fills;
static atomic_int handles;

static jobject JNICALL WrappedFill(JNIEnv* env, jobject exception, jint unused) {
  ++fills;
  return next_fill.function(env, exception, unused);
}

static jobject JNICALL WrappedNew(JNIEnv* env, jobject object) {
  jobject handle = next_new(env, object);
  ++handles;
  return handle;
}

static void JNICALL OnBind(jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jmethodID method,
                           void* code, void** new_code) {
  (void)env, (void)thread;
  char* name = NULL;
  if ((*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) != JVMTI_ERROR_NONE) return;
  if (strcmp(name, "fillInStackTrace") == 0) {
    next_fill.address = code;
    *new_code = (Code){WrappedFill}.address;
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char*)name);
}

static void JNICALL OnInit(jvmtiEnv* jvmti, JNIEnv* env, jthread thread) {
  (void)thread;
  (*env)->UnregisterNatives(env, (*env)->FindClass(env, "java/lang/Throwable"));
  jniNativeInterface* table = NULL;
  (*jvmti)->GetJNIFunctionTable(jvmti, &table);
  next_new = table->NewGlobalRef;
  table->NewGlobalRef = WrappedNew;
  (*jvmti)->SetJNIFunctionTable(jvmti, table);
}

static void JNICALL OnCollection(jvmtiEnv* jvmti) {
  (void)jvmti;
  if (stop_file == NULL || access(stop_file, F_OK) != 0) return;
  dprintf(STDOUT_FILENO, "stopped\n");
  while (access(stop_file, F_OK) == 0) usleep(1000);
}

static void JNICALL OnDeath(jvmtiEnv* jvmti, JNIEnv* env) {
  (void)jvmti, (void)env;
  printf("fills %d\nhandles %d\n", fills, handles);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  (void)reserved;
  stop_file = options == NULL ? NULL : strdup(options);
  jvmtiEnv* jvmti = NULL;
  jint version = 0;
  (*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION_1_2);
  (*jvmti)->GetVersionNumber(jvmti, &version);
  const jvmtiCapabilities wanted = {
      .can_generate_garbage_collection_events = 1,
      .can_generate_native_method_bind_events = 1,
      .can_generate_sampled_object_alloc_events = version >= JVMTI_VERSION_11};
  const jvmtiEventCallbacks callbacks = {.VMInit = OnInit,
                                         .VMDeath = OnDeath,
                                         .NativeMethodBind = OnBind,
                                         .GarbageCollectionStart = OnCollection};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  if ((*jvmti)->AddCapabilities(jvmti, &wanted) != JVMTI_ERROR_NONE) return JNI_ERR;
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                     NULL);
  return JNI_OK;
}
