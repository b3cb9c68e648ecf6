#include "jvm/hotspot/unsafe.h"

#include <span>
#include <string>

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

jclass UnsafeClass(const Vm& vm, Java& java) {
  return java.Class(vm.version() > 8 ? "jdk/internal/misc/Unsafe" : "sun/misc/Unsafe");
}

// The JVM does not export that code. So Unsafe.registerNatives is called again, while this thread
// has a JNI table whose RegisterNatives only records the address.
void* UnsafeCode(const Vm& vm, Java& java, std::string_view method) {
  static thread_local std::string_view wanted;
  static thread_local void* code;
  wanted = method;
  code = nullptr;
  jclass unsafe = UnsafeClass(vm, java);
  const auto table = vm.JniFunctions();
  table->RegisterNatives = [](JNIEnv*, jclass, const JNINativeMethod* methods, jint count) -> jint {
    for (const JNINativeMethod& offered : std::span(methods, static_cast<size_t>(count))) {
      if (offered.name == wanted) code = offered.fnPtr;
    }
    return JNI_OK;
  };
  const ScopedJniTable patched(java.env(), *table);
  java.CallStatic<void>(unsafe, "registerNatives", "()V");
  if (code == nullptr) {
    throw Error(Reason::kUnavailable, "Unsafe." + std::string(method) + " was not found");
  }
  return code;
}

}  // namespace vmpulse::jvm
