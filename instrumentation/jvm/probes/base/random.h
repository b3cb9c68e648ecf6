// The random choices of sampling.
#ifndef VMPULSE_JVM_PROBES_BASE_RANDOM_H_
#define VMPULSE_JVM_PROBES_BASE_RANDOM_H_

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace vmpulse::jvm {

// Not thread-safe.
class Random {
 public:
  // Returns a number from 0 to just under 1.
  double Fraction() { return std::uniform_real_distribution()(engine_); }

  size_t Below(size_t limit) {
    return std::uniform_int_distribution<size_t>(0, limit - 1)(engine_);
  }

  // Rounds up or down, so that many results add up to the sum of the values.
  uint64_t Round(double value) { return static_cast<uint64_t>(value + Fraction()); }

  template <typename Item>
  void Shuffle(std::vector<Item>& items) {
    std::ranges::shuffle(items, engine_);
  }

  // Keeps at most `count` of the items, and returns how many each of those stands for.
  template <typename Item>
  double Keep(std::vector<Item>& items, size_t count) {
    if (items.size() <= count) return 1;
    const double weight = static_cast<double>(items.size()) / static_cast<double>(count);
    for (size_t i = 0; i < count; ++i) std::swap(items[i], items[i + Below(items.size() - i)]);
    items.resize(count);
    return weight;
  }

 private:
  std::mt19937_64 engine_{
      static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())};
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_RANDOM_H_
