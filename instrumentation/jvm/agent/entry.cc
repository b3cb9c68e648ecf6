// The functions that the agent exports. They always return success, because after an error the JVM
// would refuse to start, or would unload code that it still calls.
#include <jvmti.h>

#include "jvm/agent/agent.h"
#include "jvm/jvmti/libraries.h"

// A process may load the agent from several files, even of different releases. Every copy passes
// its options to the first copy through this function, so its name and signature must never change.
extern "C" JNIEXPORT void vmpulse_jvm_enter_v1(JavaVM* vm, const char* options, int is_attach) {
  vmpulse::jvm::IgnoreErrors(
      [&] { vmpulse::jvm::Agent::Enter(vm, options == nullptr ? "" : options, is_attach != 0); });
}

namespace {

jint EnterFirstCopy(JavaVM* vm, const char* options, int is_attach) {
  auto* enter = &vmpulse_jvm_enter_v1;
  vmpulse::jvm::IgnoreErrors([&enter] {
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
