#include "jvm/probes/waiting/timing/waits.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace vmpulse::jvm {
namespace {

constexpr auto kMeanGap = std::chrono::milliseconds(100);
constexpr auto kMaxMeanGap = std::chrono::milliseconds(600);
constexpr int kTimeToCostOfTick = 300;
constexpr auto kCostlySample = std::chrono::milliseconds(10);
constexpr auto kPauseAfterError = std::chrono::seconds(5);

}  // namespace

Waits::Waits(Context& context)
    : ledger(context),
      origins(context.places),
      timer(context, slots, ledger, origins),
      inspector(context.vm, context.virtual_threads, context.walks),
      holders(context.vm, inspector, context.places, origins),
      context_(context),
      earlier_(context.vm, inspector.threads, slots, ledger),
      open_(context, slots, ledger, origins, inspector, holders),
      census_(context, ledger, origins, inspector, holders) {}

void Waits::Switch(Java& java, Feature feature, bool is_on) {
  if (is_on) {
    if (context_.IsJdkKnown()) inspector.threads.Start(java);
    context_.virtual_threads.Watch(java);
    SetRule({context_.options.work_waits, context_.options.idle_waits});
  }
  ledger.Switch(feature, is_on);
  if (!ledger.IsOn(Feature::kMonitors) && !ledger.IsOn(Feature::kLocks)) sampled_.Set(false);
  if (!ledger.IsAnyOn()) {
    last_tick_.reset();
    untracked_.Set(false);
  }
}

void Waits::SetRule(const WaitRule& rule) {
  if (std::exchange(rule_, rule) == rule) return;
  origins.set_rule(rule);
  // An idle park has no slot, so it has to be found like a wait from before an attach.
  has_new_source_ = true;
  slots.ForEach(true, [](WaitSlot& slot) { slot.wait.origin = nullptr; });
}

void Waits::Tick(Java& java, bool is_last) {
  const Clock::time_point now = Clock::now();
  const Clock::duration cpu_time_before = CpuCharge::CpuTime();
  const bool will_sample =
      !is_last && now >= no_samples_until_ && context_.walks.for_samples().HasRoom(now);
  AddTime(java, now, will_sample);
  // With thousands of waiting threads, ticks become rarer.
  const auto mean = std::clamp<Clock::duration>(
      (CpuCharge::CpuTime() - cpu_time_before) * kTimeToCostOfTick, kMeanGap, kMaxMeanGap);
  time_to_next_tick_ =
      std::chrono::duration_cast<Options::Duration>(mean * (0.5 + inspector.random.Fraction()));

  if (will_sample) {
    // If this throws, the next sample would probably fail too.
    no_samples_until_ = now + kPauseAfterError;
    const Clock::duration cpu_time = CpuCharge::CpuTime();
    Sample(java, now);
    ChargeSample(CpuCharge::CpuTime() - cpu_time);
    no_samples_until_ = {};
  }
  ledger.EndTick(now, open_.is_complete());
}

void Waits::AddTime(Java& java, Clock::time_point now, bool will_sample) {
  const Clock::duration gap = now - std::exchange(last_tick_, now).value_or(now);
  context_.virtual_threads.Refresh(java.env());
  const bool is_start_up = std::exchange(is_start_up_, false);
  if (has_new_source_.exchange(false) && !is_start_up && inspector.threads.is_started()) {
    earlier_.Find(java, now);
  }
  earlier_.Update(java);
  open_.AddTime(java, now, gap, will_sample);
  census_.AddTime(now, gap);
}

// The first samples of each kind load classes, which would use up the budget for many seconds just
// when an incident begins. So costly samples are free, up to a total for the JVM's life.
void Waits::ChargeSample(Clock::duration cost) {
  const Clock::duration waived =
      cost < kCostlySample ? Clock::duration() : std::min(cost, free_time_);
  free_time_ -= waived;
  context_.walks.for_samples().Charge(cost - waived, Clock::now());
}

void Waits::Sample(Java& java, Clock::time_point now) {
  open_.Sample(java);
  if (!context_.virtual_threads.is_in_use() || !inspector.threads.is_started()) return;
  sampled_.Set(!context_.options.has_exact_virtual_threads &&
               (ledger.IsOn(Feature::kMonitors) || ledger.IsOn(Feature::kLocks)));
  census_.Look(java, now, {slots.IsOn(Source::kMonitorEvents), slots.IsOn(Source::kMountEvents)});
  untracked_.Set(inspector.virtual_threads.misses_threads());
}

}  // namespace vmpulse::jvm
