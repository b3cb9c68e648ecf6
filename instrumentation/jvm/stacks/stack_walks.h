// Reads the stacks of other threads, and holds the one budget that all stack walks share.
#ifndef VMPULSE_JVM_STACKS_STACK_WALKS_H_
#define VMPULSE_JVM_STACKS_STACK_WALKS_H_

#include <jvmti.h>

#include <atomic>
#include <chrono>
#include <span>
#include <vector>

#include "jvm/jvmti/java_calls.h"
#include "jvm/stacks/stack.h"
#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

class StackWalks {
 public:
  explicit StackWalks(const Vm& vm) : vm_(vm) {}

  // Takes a share of one core.
  void set_budget(double share) {
    budget_ = share;
    in_events_.set_share(share * kShareOfEvents);
    for_samples_.set_share(share * (1 - kShareOfEvents));
  }

  [[nodiscard]] double budget() const { return budget_; }

  // The budget has two parts, so that a flood of events cannot take the time that samples need.
  // Whoever walks a stack asks one of them for room first, and charges it.
  TimeBudget& in_events() { return in_events_; }
  TimeBudget& for_samples() { return for_samples_; }

  // Before JDK 17, reading another thread's stack stops the whole JVM at a safepoint.
  [[nodiscard]] bool stops_jvm() const { return vm_.version() < 17; }

  // Returns a stack for each thread, which is empty if the thread has ended. A stop of the JVM is
  // charged to the samples. Only the poller may call these two. They throw Error.
  std::vector<Stack> Of(Java& java, std::span<const jthread> threads);

  // Returns the stack of a virtual thread that may have no carrier. It may be empty while memory is
  // short.
  Stack OfUnmounted(Java& java, jthread thread);

 private:
  static constexpr double kShareOfEvents = 0.2;

  std::vector<Stack> AtSafepoint(Java& java, std::span<const jthread> threads);
  Stack InJava(Java& java, jthread thread);

  const Vm& vm_;
  std::atomic<double> budget_ = 0;
  bool has_walked_in_java_ = false;
  Clock::time_point no_java_walks_until_;
  // This burst is enough for all 200 workers of a Tomcat to walk their stacks when they pile up.
  TimeBudget in_events_{std::chrono::milliseconds(20)};
  TimeBudget for_samples_{std::chrono::milliseconds(50)};
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_STACKS_STACK_WALKS_H_
