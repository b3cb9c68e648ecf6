#include "jvm/agent/poller.h"

#include "jvm/jvmti/agent_thread.h"

namespace vmpulse::jvm {
namespace {

// The last poll runs Java code, which may never finish in a JVM that hangs.
constexpr std::chrono::seconds kMaxDelayOfExit{1};

}  // namespace

void Poller::RequestPoll(const Vm& vm, Java& java) {
  wakeup_.Notify();
  if (state_ != State::kNew) return;
  StartAgentThread(vm, java, "vmpulse", [this](JNIEnv* env) { Run(env); });
  state_ = State::kRunning;
}

void Poller::Finish() {
  std::unique_lock lock(mutex_);
  if (state_ != State::kRunning) return;
  state_ = State::kFinishing;
  wakeup_.Notify();
  finished_.wait_for(lock, kMaxDelayOfExit, [this] { return state_ == State::kFinished; });
}

void Poller::Run(JNIEnv* env) {
  while (state_ != State::kFinishing) wakeup_.WaitUntil(poll_(env, false));
  poll_(env, true);
  const std::lock_guard lock(mutex_);
  state_ = State::kFinished;
  finished_.notify_all();
}

}  // namespace vmpulse::jvm
