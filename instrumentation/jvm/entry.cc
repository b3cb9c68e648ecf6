// What the library exports. Each returns success whatever happens: after an error the JVM would
// refuse to start, or unload code that it is still calling.
#include <jvmti.h>

#include "jvm/agent.h"
#include "jvm/native/libraries.h"

// A process may load the agent from several files, even of several releases. They all pass their
// options to the first, through this function, which therefore never changes.
extern "C" JNIEXPORT void vmpulse_jvm_enter_v1(JavaVM* vm, const char* options, int is_attach) {
  vmpulse::jvm::Guarded(
      [&] { vmpulse::jvm::Agent::Enter(vm, options == nullptr ? "" : options, is_attach != 0); });
}

namespace {

jint EnterFirstCopy(JavaVM* vm, const char* options, int is_attach) {
  auto* enter = &vmpulse_jvm_enter_v1;
  vmpulse::jvm::Guarded([&enter] {
    const std::vector<void*> copies = vmpulse::jvm::FindSymbols("vmpulse_jvm_enter_v1");
    if (!copies.empty()) enter = reinterpret_cast<decltype(enter)>(copies.front());
  });
  enter(vm, options, is_attach);
  return JNI_OK;
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  return EnterFirstCopy(vm, options, 0);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/) {
  return EnterFirstCopy(vm, options, 1);
}
