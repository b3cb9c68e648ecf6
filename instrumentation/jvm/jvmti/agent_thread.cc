#include "jvm/jvmti/agent_thread.h"

#include <memory>
#include <utility>

namespace vmpulse::jvm {
namespace {

// The thread is in the system thread group, so an application that checks for leaked threads in its
// own group does not find it.
jthread NewThread(const Vm& vm, Java& java, const char* name) {
  jint count = 0;
  jthreadGroup* groups = nullptr;
  Check(vm.jvmti()->GetTopThreadGroups(&count, &groups), "GetTopThreadGroups");
  const auto owned = vm.Own(groups);
  return java.New(java.Class("java/lang/Thread"), "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                  groups[0], java.String(name));
}

}  // namespace

void StartAgentThread(const Vm& vm, Java& java, const char* name,
                      std::function<void(JNIEnv*)> run) {
  using Run = decltype(run);
  const auto enter = [](jvmtiEnv*, JNIEnv* env, void* argument) {
    const AgentWork agent_work;
    const std::unique_ptr<Run> own(static_cast<Run*>(argument));
    (*own)(env);
  };
  jthread thread = NewThread(vm, java, name);
  auto* given = new Run(std::move(run));
  const jvmtiError error =
      vm.jvmti()->RunAgentThread(thread, enter, given, JVMTI_THREAD_NORM_PRIORITY);
  if (error != JVMTI_ERROR_NONE) delete given;
  Check(error, "RunAgentThread");
}

}  // namespace vmpulse::jvm
