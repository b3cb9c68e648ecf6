#include "jvm/agent/poller.h"

namespace vmpulse::jvm {
namespace {

// The last poll runs Java code, which may never finish in a JVM that hangs.
constexpr std::chrono::seconds kMaxDelayOfExit{1};

// The thread is in the system thread group, so an application that checks for leaked threads in its
// own group does not find it.
jthread NewThread(const Vm& vm, Java& java) {
  jint count = 0;
  jthreadGroup* groups = nullptr;
  Check(vm.jvmti()->GetTopThreadGroups(&count, &groups), "GetTopThreadGroups");
  const auto owned = vm.Own(groups);
  return java.New(java.Class("java/lang/Thread"), "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                  groups[0], java.String("vmpulse"));
}

}  // namespace

void Poller::RequestPoll(const Vm& vm, Java& java) {
  wakeup_.Notify();
  if (state_ != State::kNew) return;
  const auto run = [](jvmtiEnv*, JNIEnv* env, void* poller) {
    static_cast<Poller*>(poller)->Run(env);
  };
  Check(vm.jvmti()->RunAgentThread(NewThread(vm, java), run, this, JVMTI_THREAD_NORM_PRIORITY),
        "RunAgentThread");
  state_ = State::kRunning;
}

void Poller::Finish() {
  std::unique_lock lock(mutex_);
  if (state_ != State::kRunning) return;
  state_ = State::kFinishing;
  wakeup_.Notify();
  finished_.wait_for(lock, kMaxDelayOfExit, [this] { return state_ == State::kFinished; });
}

// The thread must end after its last poll, because HotSpot delays its exit by 300 ms while a thread
// is in native code.
void Poller::Run(JNIEnv* env) {
  const AgentWork agent_work;
  while (state_ != State::kFinishing) wakeup_.WaitUntil(poll_(env, false));
  poll_(env, true);
  const std::lock_guard lock(mutex_);
  state_ = State::kFinished;
  finished_.notify_all();
}

}  // namespace vmpulse::jvm
