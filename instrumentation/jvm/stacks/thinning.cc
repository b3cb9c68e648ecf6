#include "jvm/stacks/thinning.h"

#include <cmath>
#include <cstdint>
#include <random>

namespace vmpulse::jvm {

bool Chance(double probability) {
  // This is Knuth's 64-bit linear congruential generator, whose high bits are the good ones.
  using Engine =
      std::linear_congruential_engine<uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;
  static thread_local Engine engine(static_cast<uint64_t>(Clock::now().time_since_epoch().count()));
  return probability >= 1 || static_cast<double>(engine() >> 11) * 0x1p-53 < probability;
}

double Thinning::Choose(double amount, double allowance) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  const Clock::time_point now = Clock::now();
  const double gap = std::max(0.0, (now - last_event_.exchange(now, kRelaxed)) / memory_);
  const double recent = recent_.load(kRelaxed) * std::exp(-gap) + amount;
  recent_.store(recent, kRelaxed);
  if (recent <= allowance) return 1;
  return Chance(allowance / recent) ? recent / allowance : 0;
}

}  // namespace vmpulse::jvm
