// Confidence intervals for the benchmarks.
#ifndef VMPULSE_TESTS_BENCH_STATISTICS_H_
#define VMPULSE_TESTS_BENCH_STATISTICS_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace vmpulse::test {

struct Estimate {
  double mean;
  double low;
  double high;
};

// Also gives the 95% confidence interval, by Student's t. It needs two values or more.
inline Estimate Mean(const std::vector<double>& values) {
  constexpr std::array kQuantiles = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23};
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double t = values.size() <= kQuantiles.size() + 1 ? kQuantiles.at(values.size() - 2)
                                                          : 1.96 + 2.7 / (count - 1);
  const double margin = t * std::sqrt(squares / (count - 1) / count);
  return {mean, mean - margin, mean + margin};
}

inline Estimate GeometricMean(std::vector<double> ratios) {
  for (double& ratio : ratios) ratio = std::log(ratio);
  const Estimate logs = Mean(ratios);
  return {std::exp(logs.mean), std::exp(logs.low), std::exp(logs.high)};
}

// The ratio of each value of `a` to the one at the same place in `b`.
inline Estimate Ratio(std::vector<double> a, const std::vector<double>& b) {
  std::ranges::transform(a, b, a.begin(), std::divides());
  return GeometricMean(a);
}

// Returns the quantile: the smallest value that at least this share of the values do not exceed.
inline double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1);
}

inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_STATISTICS_H_
