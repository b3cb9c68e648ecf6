/* A minimal fake JVM that runs the agent under musl, for which the tests have no real JVM.
 *
 *   musl_host AGENT OPTIONS OPTIONS_OF_FORKED_CHILD
 *
 * It has no Java, so every probe fails, which takes the agent through C++ exceptions too. */
#include <dlfcn.h>
#include <jvmti.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* NOLINTBEGIN(misc-unused-parameters): the signatures are JVMTI's */
static struct jvmtiInterface_1_ tool_functions;
static struct JNINativeInterface_ java_functions;
static jvmtiEnv tool = &tool_functions;
static JNIEnv java = &java_functions;
static jvmtiEventCallbacks callbacks;

static jint Refuse(void) { return JVMTI_ERROR_NOT_AVAILABLE; }

static void FillWithRefusals(void* table, size_t size) {
  jint (*const refuse)(void) = Refuse;
  for (size_t at = 0; at < size; at += sizeof refuse) {
    memcpy((char*)table + at, (const void*)&refuse, sizeof refuse);
  }
}

static jint GetEnv(JavaVM* vm, void** env, jint version) {
  *env = (void*)&tool;
  return JNI_OK;
}

static jvmtiError GetProperty(jvmtiEnv* env, const char* name, char** value) {
  *value = strdup(strcmp(name, "java.vm.name") == 0 ? "OpenJDK" : "OnMusl");
  return JVMTI_ERROR_NONE;
}

static jvmtiError Deallocate(jvmtiEnv* env, unsigned char* memory) {
  free(memory);
  return JVMTI_ERROR_NONE;
}

static jvmtiError GetVersion(jvmtiEnv* env, jint* version) {
  *version = JVMTI_VERSION;
  return JVMTI_ERROR_NONE;
}

static jvmtiError SetCallbacks(jvmtiEnv* env, const jvmtiEventCallbacks* given, jint size) {
  callbacks = *given;
  return JVMTI_ERROR_NONE;
}

static jvmtiError Listen(jvmtiEnv* env, jvmtiEventMode mode, jvmtiEvent event, jthread thread,
                         ...) {
  return JVMTI_ERROR_NONE;
}

static void* Initialize(void* unused) {
  callbacks.VMInit(&tool, &java, NULL);
  return NULL;
}

int main(int argc, char** argv) {
  FillWithRefusals(&tool_functions, sizeof tool_functions);
  FillWithRefusals(&java_functions, sizeof java_functions);
  tool_functions.GetSystemProperty = GetProperty;
  tool_functions.Deallocate = Deallocate;
  tool_functions.GetVersionNumber = GetVersion;
  tool_functions.SetEventCallbacks = SetCallbacks;
  tool_functions.SetEventNotificationMode = Listen;
  const struct JNIInvokeInterface_ vm_functions = {.GetEnv = GetEnv};
  JavaVM vm = &vm_functions;

  void* agent = dlopen(argv[1], RTLD_NOW);
  if (agent == NULL) {
    puts(dlerror());
    return 1;
  }
  jint (*on_load)(JavaVM*, char*, void*) = NULL;
  *(void**)&on_load = dlsym(agent, "Agent_OnLoad");
  if (on_load(&vm, argv[2], NULL) != JNI_OK) return 1;

  pthread_t thread = {0};
  pthread_create(&thread, NULL, Initialize, NULL);
  pthread_join(thread, NULL);

  /* Without the agent's fork handlers, the child would count into its parent's segment. */
  const pid_t child = fork();
  if (child == 0) _exit(on_load(&vm, argv[3], NULL));
  int status = 1;
  waitpid(child, &status, 0);

  callbacks.VMDeath(&tool, &java);
  return status != 0;
}
/* NOLINTEND(misc-unused-parameters) */
