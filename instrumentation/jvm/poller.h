// The agent's one thread.
#ifndef VMPULSE_JVM_POLLER_H_
#define VMPULSE_JVM_POLLER_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "jvm/doorbell.h"
#include "jvm/java_calls.h"

namespace vmpulse::jvm {

// It is a JVMTI agent thread: a daemon, which the JVM leaves out of its thread counts and lists.
// Never destroyed. One thread at a time may call Wake.
class Poller {
 public:
  using Time = std::chrono::steady_clock::time_point;
  // Returns when it wants to be called next. It must not throw.
  using Round = std::function<Time(JNIEnv* env, bool is_last)>;

  // There is also a round whenever the doorbell rings.
  Poller(Doorbell& doorbell, Round round) : doorbell_(doorbell), round_(std::move(round)) {}

  // Asks for a round now, and starts the thread if need be. Throws Failure.
  void Wake(const Vm& vm, Java& java);

  // Asks for the last round and waits for it, but not for long.
  void Finish();

 private:
  enum class State { kNew, kRunning, kFinishing, kFinished };

  void Run(JNIEnv* env);

  Doorbell& doorbell_;
  Round round_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::atomic<State> state_ = State::kNew;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_POLLER_H_
