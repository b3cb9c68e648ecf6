/* A program that creates its JVM through JNI, and gives it no command.
 *
 *   native_launcher LIBJVM [OPTION...]
 *
 * It prints "ready", and exits when its input ends. */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <string.h>

enum { kMaxOptions = 8 };

int main(int argc, char** argv) {
  void* library =
      argc < 2 || argc - 2 > kMaxOptions ? NULL : dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  void* symbol = library == NULL ? NULL : dlsym(library, "JNI_CreateJavaVM");
  if (symbol == NULL) return 1;
  jint (*create)(JavaVM**, void**, void*) = NULL;
  memcpy((void*)&create, (const void*)&symbol, sizeof create);

  JavaVMOption options[kMaxOptions] = {{NULL, NULL}};
  for (int i = 2; i < argc; ++i) options[i - 2].optionString = argv[i];
  JavaVMInitArgs arguments = {JNI_VERSION_1_8, argc - 2, options, JNI_FALSE};
  JavaVM* vm = NULL;
  void* env = NULL;
  if (create(&vm, &env, &arguments) != JNI_OK) return 1;
  puts("ready");
  fflush(stdout);
  while (getchar() != EOF) continue;
  return (*vm)->DestroyJavaVM(vm) == JNI_OK ? 0 : 1;
}
