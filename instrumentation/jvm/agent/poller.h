// The thread that polls the probes.
#ifndef VMPULSE_JVM_AGENT_POLLER_H_
#define VMPULSE_JVM_AGENT_POLLER_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "jvm/jvmti/java_calls.h"
#include "jvm/probes/base/wakeup.h"

namespace vmpulse::jvm {

// It is never destroyed. Only one thread at a time may call RequestPoll.
class Poller {
 public:
  using Time = std::chrono::steady_clock::time_point;
  // Does one poll, and returns the time of the next. It must not throw.
  using Poll = std::function<Time(JNIEnv* env, bool is_last)>;

  // The thread also polls whenever `wakeup` is notified.
  Poller(Wakeup& wakeup, Poll poll) : wakeup_(wakeup), poll_(std::move(poll)) {}

  // Asks for a poll now, and starts the thread if it is not running yet. Throws Error.
  void RequestPoll(const Vm& vm, Java& java);

  // Asks for the last poll, and waits up to a second for it.
  void Finish();

 private:
  enum class State { kNew, kRunning, kFinishing, kFinished };

  void Run(JNIEnv* env);

  Wakeup& wakeup_;
  Poll poll_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::atomic<State> state_ = State::kNew;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_AGENT_POLLER_H_
