// The cap on the series of MBeans.
#ifndef VMPULSE_JVM_MBEANS_SERIES_QUOTA_H_
#define VMPULSE_JVM_MBEANS_SERIES_QUOTA_H_

#include <atomic>
#include <cstddef>
#include <vector>

namespace vmpulse::jvm::mbeans {

// Counts the series that exist under one rule file, and the bytes of their texts. One rule may take
// four fifths of either, so a rule that explodes leaves room for the others. It is thread-safe, but
// threads that race for the last place may each get one.
class Quota {
 public:
  static constexpr size_t kMeanBytes = 512;

  Quota(size_t max_series, size_t rule_count) : max_series_(max_series), rules_(rule_count) {}

  [[nodiscard]] bool HasRoom(size_t rule) const {
    const size_t share = rules_.size() == 1 ? max_series_ : max_series_ - max_series_ / 5;
    return all_.IsBelow(max_series_) && rules_.at(rule).IsBelow(share);
  }

  void Take(size_t rule, size_t bytes) {
    for (Use* use : {&all_, &rules_.at(rule)}) {
      ++use->series;
      use->bytes += bytes;
    }
  }

  void GiveBack(size_t rule, size_t bytes) {
    for (Use* use : {&all_, &rules_[rule]}) {
      --use->series;
      use->bytes -= bytes;
    }
  }

 private:
  struct Use {
    std::atomic<size_t> series = 0;
    std::atomic<size_t> bytes = 0;
    [[nodiscard]] bool IsBelow(size_t max) const {
      return series < max && bytes < max * kMeanBytes;
    }
  };

  const size_t max_series_;
  Use all_;
  std::vector<Use> rules_;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_QUOTA_H_
