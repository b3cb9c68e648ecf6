// The time between polls, which grows if they cost much.
#ifndef VMPULSE_JVM_MBEANS_POLLING_PACE_H_
#define VMPULSE_JVM_MBEANS_POLLING_PACE_H_

#include <algorithm>
#include <array>
#include <chrono>

namespace vmpulse::jvm::mbeans {

// It goes by the cheapest of the last three polls, so the first, which learns the beans, does not
// count. An interval below a second is taken as it is.
class Pace {
 public:
  using Duration = std::chrono::steady_clock::duration;

  void AddPoll(Duration cpu_time) { costs_.at(polls_++ % costs_.size()) = cpu_time; }

  [[nodiscard]] Duration Stretch(Duration interval) const {
    if (interval < std::chrono::seconds(1)) return interval;
    return std::max(interval, std::min(kTimesCost * std::ranges::min(costs_), kMaxStretched));
  }

 private:
  static constexpr int kTimesCost = 50;
  static constexpr Duration kMaxStretched = std::chrono::minutes(5);

  std::array<Duration, 3> costs_{};
  size_t polls_ = 0;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_PACE_H_
