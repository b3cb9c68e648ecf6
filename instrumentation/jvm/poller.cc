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
  std::unique_lock lock(mutex_);
  is_woken_ = true;
  changed_.notify_all();
  if (state_ != State::kNew) return;
  lock.unlock();
  const auto run = [](jvmtiEnv*, JNIEnv* env, void* poller) {
    static_cast<Poller*>(poller)->Run(env);
  };
  Check(vm.jvmti()->RunAgentThread(NewThread(vm, java), run, this, JVMTI_THREAD_NORM_PRIORITY),
        "RunAgentThread");
  lock.lock();
  state_ = State::kRunning;
}

void Poller::Finish() {
  std::unique_lock lock(mutex_);
  if (state_ != State::kRunning) return;
  state_ = State::kFinishing;
  changed_.notify_all();
  changed_.wait_for(lock, kLongestDelayOfExit, [this] { return state_ == State::kFinished; });
}

// The thread must end after its last round: HotSpot delays its exit by 300 ms for one in native
// code.
void Poller::Run(JNIEnv* env) {
  const OwnWork own_work;
  std::unique_lock lock(mutex_);
  for (bool is_last = false; !is_last;) {
    is_last = state_ == State::kFinishing;
    is_woken_ = false;
    lock.unlock();
    const Time next = round_(env, is_last);
    lock.lock();
    if (!is_last)
      changed_.wait_until(lock, next, [this] { return is_woken_ || state_ == State::kFinishing; });
  }
  state_ = State::kFinished;
  changed_.notify_all();
}

}  // namespace vmpulse::jvm
