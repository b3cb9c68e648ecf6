/* Loads the VM that is its argument, and runs it. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* vm = dlopen(argv[argc - 1], RTLD_NOW);
  int (*run)(void) = NULL;
  if (vm == NULL) return fputs(dlerror(), stderr), 1;
  *(void**)&run = dlsym(vm, "main");
  return run();
}
