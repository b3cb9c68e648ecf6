#include "jvm/poller.h"

namespace vmpulse::jvm {
namespace {

// The last poll runs Java code, which a sick JVM may never finish.
constexpr std::chrono::seconds kLongestDelayOfExit{1};

// In the system's group, where an application that looks for threads that it leaked does not.
jthread NewThread(const Vm& vm, Java& java) {
  jint count = 0;
  jthreadGroup* groups = nullptr;
  Check(vm.jvmti()->GetTopThreadGroups(&count, &groups), "GetTopThreadGroups");
  const auto owned = vm.Own(groups);
  jclass type = java.Class("java/lang/Thread");
  jmethodID constructor =
      java.Method(type, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
  return java.Checked(java.env()->NewObject(type, constructor, groups[0], java.String("vmpulse")),
                      "new Thread");
}

}  // namespace

void Poller::Wake(const Vm& vm, Java& java) {
  doorbell_.Ring();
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
  doorbell_.Ring();
  finished_.wait_for(lock, kLongestDelayOfExit, [this] { return state_ == State::kFinished; });
}

// The thread must end after its last round: HotSpot delays its exit by 300 ms for one in native
// code.
void Poller::Run(JNIEnv* env) {
  const OwnWork own_work;
  while (state_ != State::kFinishing) doorbell_.WaitUntil(round_(env, false));
  round_(env, true);
  const std::lock_guard lock(mutex_);
  state_ = State::kFinished;
  finished_.notify_all();
}

}  // namespace vmpulse::jvm
