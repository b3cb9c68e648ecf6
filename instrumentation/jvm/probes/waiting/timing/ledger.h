// Adds waits to the families of the probes that are on.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_LEDGER_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_LEDGER_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "jvm/labels/capped_gauges.h"
#include "jvm/labels/timed_families.h"
#include "jvm/probes/base/context.h"
#include "jvm/probes/waiting/timing/wait.h"

namespace vmpulse::jvm {

// The probes that share the timing of waits.
enum class Feature : uint8_t {
  kMonitors,
  kLocks,
  kSites,
  kHolders,
  kResourceWaits,
  kVirtualThreads
};

// Thread-safe, except for EndTick and Switch.
class Ledger {
 public:
  explicit Ledger(Context& context);

  void Switch(Feature feature, bool is_on);
  [[nodiscard]] bool IsOn(Feature feature) const { return (features_ & Bit(feature)) != 0; }
  [[nodiscard]] bool IsAnyOn() const { return features_ != 0; }
  // Whether this is the first of the features that are on.
  [[nodiscard]] bool IsFirst(Feature feature) const {
    return (features_ & (2 * Bit(feature) - 1)) == Bit(feature);
  }

  // Whether the probe is on that counts this kind of wait by class.
  [[nodiscard]] bool Times(WaitKind kind) const {
    if (kind == WaitKind::kLock) return IsOn(Feature::kLocks);
    return IsOnMonitor(kind) && IsOn(Feature::kMonitors);
  }
  // Whether any family needs the stack of such a wait.
  [[nodiscard]] bool NeedsOrigin(const Wait& wait) const;
  [[nodiscard]] bool NeedsHolder(const Wait& wait) const {
    return IsOn(Feature::kHolders) && CountsAsBlocked(wait) &&
           !(wait.origin && wait.origin->is_idle_while_blocked);
  }

  // These do nothing if the wait's class is unknown. Count returns the class's series.
  SecondsSeries Count(const Wait& wait, uint64_t count);
  void AddByClass(const Wait& wait, double seconds);

  // The wait must have an origin.
  void AddByOrigin(const Wait& wait, const Load& load);

  void AddHolder(std::string_view labels, double seconds) { holders_.Count(labels, seconds); }

  // Publishes the mean number of blocked threads about once a second. That is put off while some of
  // the load is still to be added.
  void EndTick(Clock::time_point now, bool is_complete);

 private:
  static constexpr unsigned Bit(Feature feature) { return 1U << static_cast<unsigned>(feature); }
  [[nodiscard]] bool CountsAsBlocked(const Wait& wait) const {
    return IsBlocked(wait.kind) && Times(wait.kind) && !wait.counts_only_as_pinned;
  }
  // Returns null if such a wait is in no family by class.
  TimedFamilies* FamiliesOf(const Wait& wait);

  std::atomic<unsigned> features_ = 0;
  TimedFamilies monitors_;
  TimedFamilies locks_;
  TimedFamilies notifications_;
  CappedFractionalCounters sites_;
  CappedFractionalCounters holders_;
  CappedFractionalCounters resources_;
  CappedFractionalCounters pinned_;

  CappedGauges blocked_;
  std::mutex mutex_;
  // The sum of blocked threads over the recent ticks, by the lock's class and the origin's labels.
  std::map<std::string, std::map<std::string, double>> blocked_sums_;
  int ticks_ = 0;
  Clock::time_point next_mean_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_LEDGER_H_
