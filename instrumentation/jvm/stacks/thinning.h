// Chooses some of many events at random, each of which then stands for several.
#ifndef VMPULSE_JVM_STACKS_THINNING_H_
#define VMPULSE_JVM_STACKS_THINNING_H_

#include <algorithm>
#include <atomic>
#include <chrono>

#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

// Returns true with that probability. Each thread has its own generator.
bool Chance(double probability);

// Keeps every event while they are few, and a smaller share the more of them have come lately. Sums
// over the chosen events, each times its factor, are unbiased estimates.
//
// Thread-safe, and without a lock. A race may change the share that is kept, but never makes a
// factor wrong.
class Thinning {
 public:
  // The amounts of events are remembered for about this long.
  static constexpr std::chrono::seconds kUsualMemory{5};
  explicit Thinning(Clock::duration memory) : memory_(memory) {}
  Thinning() : Thinning(kUsualMemory) {}

  // Keeps the event with the probability of `allowance` over the sum of the recent amounts. Returns
  // how many such events it stands for, or 0 if it is dropped.
  double Choose(double amount, double allowance);

 private:
  const std::chrono::duration<double> memory_;
  std::atomic<double> recent_ = 0;
  std::atomic<Clock::time_point> last_event_{};
};

// For a table of samples that has grown too large. Given the sum of their weights, this keeps at
// most about `count` of them. It raises the weight of one that is kept, and returns false to drop
// it.
inline bool KeepAmong(double& weight, double sum, double count) {
  const double least = sum / count;
  if (!Chance(weight / least)) return false;
  weight = std::max(weight, least);
  return true;
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_STACKS_THINNING_H_
