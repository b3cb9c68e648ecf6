// Lets a thread read its own stack for as many events as a part of the budget pays for.
#ifndef VMPULSE_JVM_STACKS_WALK_SAMPLER_H_
#define VMPULSE_JVM_STACKS_WALK_SAMPLER_H_

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>

#include "jvm/stacks/stack_walks.h"
#include "jvm/stacks/thinning.h"

namespace vmpulse::jvm {

// Taking walks only while a budget has room would favour the first events after each pause. So this
// chooses them at random, at a rate that follows from what a walk has cost so far. Thread-safe.
class WalkSampler {
 public:
  // `share` is the most that this sampler takes of the whole budget.
  WalkSampler(StackWalks& walks, double share) : walks_(walks), share_(share) {}

  // Returns how many walks it can pay for in the time that a Thinning remembers.
  [[nodiscard]] double Allowance() const {
    return walks_.budget() * share_ * Thinning::kUsualMemory.count() / mean_seconds_;
  }

  // If the event is chosen, this calls `walk` with the number of such events that it stands for. An
  // event with a larger amount, such as its bytes, is more likely to be chosen.
  template <typename Walk>
  void Offer(double amount, Walk walk) {
    const double factor = thinning_.Choose(amount, amount * Allowance());
    if (factor == 0) return;
    const Clock::duration start = CpuCharge::CpuTime();
    walk(factor);
    const Clock::duration cost = CpuCharge::CpuTime() - start;
    walks_.for_samples().Charge(cost, Clock::now());
    // Some clocks of CPU time are coarse, and one very slow walk must not stop the sampling.
    constexpr double kShareOfLastWalk = 1.0 / 64;
    const double seconds = std::clamp(std::chrono::duration<double>(cost).count(), 5e-6, 1e-3);
    mean_seconds_ = std::lerp(mean_seconds_.load(), seconds, kShareOfLastWalk);
  }

 private:
  StackWalks& walks_;
  const double share_;
  Thinning thinning_;
  std::atomic<double> mean_seconds_ = 20e-6;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_STACKS_WALK_SAMPLER_H_
