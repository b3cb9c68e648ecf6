// What the probes of waiting share: the slots that events fill, and the tick that reads them about
// ten times a second. docs/contributors/agent-internals.md explains how the parts work together.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_WAITS_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_WAITS_H_

#include <atomic>
#include <chrono>
#include <optional>

#include "jvm/probes/base/limitation.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/waiting/timing/census.h"
#include "jvm/probes/waiting/timing/earlier_waits.h"
#include "jvm/probes/waiting/timing/open_waits.h"
#include "jvm/probes/waiting/timing/wait_timer.h"

namespace vmpulse::jvm {

// Only the thread that holds the agent's control mutex may call the methods, which throw Error.
class Waits {
 public:
  explicit Waits(Context& context);

  // Tells that the agent is there from start-up, so that no wait has begun without it.
  void Prepare() {
    is_start_up_ = true;
    inspector.Prepare();
  }

  void Switch(Java& java, Feature feature, bool is_on);

  // Switches a source of slots. Unlike the other methods, any thread may call it.
  void Switch(Source source, bool is_on) {
    if (slots.Switch(source, is_on) && is_on) has_new_source_ = true;
  }

  // Returns the time until the next tick. It is random, so that it falls in step with no workload.
  [[nodiscard]] Options::Duration TimeToNextTick() const { return time_to_next_tick_; }

  void Tick(Java& java, bool is_last);

  [[nodiscard]] std::optional<double> live_virtual_threads() const {
    return census_.live_threads();
  }

  Ledger ledger;
  Origins origins;
  WaitSlots slots;
  WaitTimer timer;
  Inspector inspector;
  HolderFinder holders;

 private:
  // If the rule changes, the waits that are open are judged again.
  void SetRule(const WaitRule& rule);
  void AddTime(Java& java, Clock::time_point now, bool will_sample);
  void ChargeSample(Clock::duration cost);
  void Sample(Java& java, Clock::time_point now);

  Context& context_;
  EarlierWaits earlier_;
  OpenWaits open_;
  Census census_;
  LimitationFlag sampled_{limitation::sampled_waits};
  LimitationFlag untracked_{limitation::untracked_virtual_threads};
  WaitRule rule_;
  bool is_start_up_ = false;
  std::atomic<bool> has_new_source_ = false;
  std::optional<Clock::time_point> last_tick_;  // It is empty while no probe ticks.
  Clock::time_point no_samples_until_;
  Clock::duration free_time_ = std::chrono::milliseconds(400);
  Options::Duration time_to_next_tick_{100};
};

// The base class of the probes that need ticks. The first of them that is on does the ticks for
// all.
class WaitingProbe : public Probe {
 public:
  WaitingProbe(Context& context, Feature feature)
      : context_(context), waits_(context.Shared<Waits>()), feature_(feature) {}

  void Prepare() override { waits_.Prepare(); }

  bool Start(Java& java) override {
    waits_.Switch(java, feature_, true);
    return true;
  }
  void Stop(Java& java) override { waits_.Switch(java, feature_, false); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return is_ticking() ? std::optional(waits_.TimeToNextTick()) : std::nullopt;
  }
  void Poll(Java& java) override {
    if (is_ticking()) waits_.Tick(java, false);
  }
  void PollAtExit(Java& java) override {
    if (is_ticking()) waits_.Tick(java, true);
  }

 protected:
  [[nodiscard]] bool is_ticking() const { return waits_.ledger.IsFirst(feature_); }

  Context& context_;
  Waits& waits_;

 private:
  const Feature feature_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_WAITS_H_
