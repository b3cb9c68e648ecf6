// A ratio, its interval and its target, as the benchmarks print them.
#ifndef VMPULSE_TESTS_BENCH_VERDICT_H_
#define VMPULSE_TESTS_BENCH_VERDICT_H_

#include <fmt/format.h>

#include <string>

#include "bench/statistics.h"

namespace vmpulse::test {

// Tenfold work may cost this many times as much and count as linear, since less of it is in cache.
inline constexpr double kLinear = 12;

inline std::string Verdict(const Estimate& ratio, double target, bool is_met, bool is_missed) {
  const int decimals = ratio.mean < 2 ? 3 : 1;
  const char* otherwise = is_missed ? "MISSED" : "INSIDE THE INTERVAL";
  return fmt::format("{1:.{0}f}x ({2:.{0}f} to {3:.{0}f}); target {4}x: {5}", decimals, ratio.mean,
                     ratio.low, ratio.high, target, is_met ? "met" : otherwise);
}

inline std::string AtMost(const Estimate& ratio, double target) {
  return Verdict(ratio, target, ratio.high <= target, ratio.low > target);
}

inline std::string AtLeast(const Estimate& ratio, double target) {
  return Verdict(ratio, target, ratio.low >= target, ratio.high < target);
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_VERDICT_H_
