#include "jvm/probes/waiting/timing/ledger.h"

#include <vmpulse/catalog.h>

#include <chrono>
#include <cmath>
#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// These families are estimated from samples, and one stray sample stands for a tenth of a second.
constexpr Admission kSampledWaits{.first_come_share = 0.25, .least_amount = 0.1};

}  // namespace

Ledger::Ledger(Context& context)
    : monitors_(context.NewCap(admission::kWaits), vmpulse_monitor_contended_enters_total,
                vmpulse_monitor_contended_seconds_total),
      locks_(context.NewCap(admission::kWaits), vmpulse_lock_parks_total,
             vmpulse_lock_park_seconds_total),
      notifications_(context.NewCap(admission::kWaits), vmpulse_monitor_waits_total,
                     vmpulse_monitor_wait_seconds_total),
      sites_(context.NewCap(admission::kWaits), vmpulse_contention_site_seconds_total),
      holders_(context.NewCap(kSampledWaits), vmpulse_lock_holder_seconds_total),
      resources_(context.NewCap(kSampledWaits), vmpulse_resource_wait_seconds_total),
      pinned_(context.NewCap(kSampledWaits), vmpulse_virtual_thread_pinned_seconds_total),
      blocked_(context.NewCap(admission::kCounts), vmpulse_blocked_threads) {}

void Ledger::Switch(Feature feature, bool is_on) {
  features_ = is_on ? features_ | Bit(feature) : features_ & ~Bit(feature);
  if (!IsOn(Feature::kSites) || !(IsOn(Feature::kMonitors) || IsOn(Feature::kLocks)))
    blocked_.Clear();
}

bool Ledger::NeedsOrigin(const Wait& wait) const {
  if (wait.is_pinned && IsOn(Feature::kVirtualThreads)) return true;
  if (!IsBlocked(wait.kind))
    return MayBeForResource(wait.kind) && IsOn(Feature::kResourceWaits) &&
           !wait.counts_only_as_pinned;
  return CountsAsBlocked(wait) && (IsOn(Feature::kSites) || IsOn(Feature::kHolders));
}

TimedFamilies* Ledger::FamiliesOf(const Wait& wait) {
  if (!Times(wait.kind) || wait.counts_only_as_pinned || wait.lock_class.empty()) return nullptr;
  if (wait.kind == WaitKind::kLock) return &locks_;
  return wait.kind == WaitKind::kMonitor ? &monitors_ : &notifications_;
}

SecondsSeries Ledger::Count(const Wait& wait, uint64_t count) {
  TimedFamilies* families = FamiliesOf(wait);
  if (families == nullptr) return {};
  const SecondsSeries series = families->FindClass(wait.lock_class);
  families->Count(series, count);
  return series;
}

// A class without a series is looked up again, because it can get one during a long wait.
void Ledger::AddByClass(const Wait& wait, double seconds) {
  TimedFamilies* families = FamiliesOf(wait);
  if (families == nullptr) return;
  const bool has_own_series = wait.by_class.placement.slot != 0;
  (has_own_series ? wait.by_class : families->FindClass(wait.lock_class)).Add(seconds);
}

void Ledger::AddByOrigin(const Wait& wait, const Load& load) {
  const std::string& labels = wait.origin->labels;
  if (wait.is_pinned && IsOn(Feature::kVirtualThreads)) pinned_.Count(labels, load.seconds);
  if (wait.origin->is_work && !wait.counts_only_as_pinned && IsOn(Feature::kResourceWaits)) {
    resources_.Count(labels, load.seconds);
  }
  if (!CountsAsBlocked(wait) || !IsOn(Feature::kSites)) return;
  sites_.Count(std::string_view(labels).substr(0, labels.find('\0')), load.seconds);
  if (load.threads == 0 || wait.origin->is_idle_while_blocked) return;
  const std::lock_guard lock(mutex_);
  blocked_sums_[wait.lock_class][labels] += load.threads;
}

void Ledger::EndTick(Clock::time_point now, bool is_complete) {
  ++ticks_;
  if (now < next_mean_ || !is_complete) return;
  next_mean_ = now + std::chrono::seconds(1);
  std::unique_lock lock(mutex_);
  const auto sums = std::exchange(blocked_sums_, {});
  lock.unlock();

  std::map<std::string, double> means;
  for (const auto& [lock_class, by_origin] : sums) {
    for (const auto& [labels, sum] : by_origin) {
      means[JoinLabels({ClassLabel(lock_class), labels})] += sum / ticks_;
    }
  }
  // The brief contention of a healthy program rounds to nothing, and so gets no series.
  for (auto& [labels, mean] : means) mean = std::round(mean);
  std::erase_if(means, [](const auto& item) { return item.second == 0; });
  blocked_.Replace(means);
  ticks_ = 0;
}

}  // namespace vmpulse::jvm
