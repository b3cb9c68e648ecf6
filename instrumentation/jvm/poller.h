// The agent's one thread.
#ifndef VMPULSE_JVM_POLLER_H_
#define VMPULSE_JVM_POLLER_H_

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "jvm/java_calls.h"

namespace vmpulse::jvm {

// It is a JVMTI agent thread: a daemon, which the JVM leaves out of its thread counts and lists.
// Thread-safe, and never destroyed.
class Poller {
 public:
  using Time = std::chrono::steady_clock::time_point;
  // Returns when it wants to be called next. It must not throw.
  using Round = std::function<Time(JNIEnv* env, bool is_last)>;

  explicit Poller(Round round) : round_(std::move(round)) {}

  // Asks for a round now, and starts the thread if need be. Throws Failure.
  void Wake(const Vm& vm, Java& java);

  // Asks for the last round and waits for it, but not for long.
  void Finish();

 private:
  enum class State { kNew, kRunning, kFinishing, kFinished };

  void Run(JNIEnv* env);

  Round round_;
  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::kNew;
  bool is_woken_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_POLLER_H_
