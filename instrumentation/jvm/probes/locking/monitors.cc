// Contention for monitors, and waits on them.
#include <vmpulse/catalog.h>

#include "jvm/probes/base/probe.h"
#include "jvm/probes/locking/blocking_timer.h"

namespace vmpulse::jvm {
namespace {

class MonitorsProbe : public Probe {
 public:
  explicit MonitorsProbe(Context& context)
      : vm_(context.vm),
        timer_(context.Shared<BlockingTimer>()),
        contended_(context.NewCap(), vmpulse_monitor_contended_enters_total,
                   vmpulse_monitor_contended_seconds_total),
        waited_(context.NewCap(), vmpulse_monitor_waits_total, vmpulse_monitor_wait_seconds_total) {
    using Callbacks = jvmtiEventCallbacks;
    EventDispatcher& events = context.events;
    // The events that end a period are enabled first, so that no period is left open.
    listeners_ = {
        &events.AddListener<&Callbacks::MonitorContendedEntered>(
            [this](JNIEnv* env, jthread thread, jobject) {
              UnlessAgentWork([&] { OnResume(env, thread, BlockedPeriod::Kind::kEnter); });
            }),
        &events.AddListener<&Callbacks::MonitorWaited>(
            [this](JNIEnv* env, jthread thread, jobject, jboolean) {
              UnlessAgentWork([&] { OnResume(env, thread, BlockedPeriod::Kind::kWait); });
            }),
        &events.AddListener<&Callbacks::MonitorContendedEnter>(
            [this](JNIEnv* env, jthread thread, jobject monitor) {
              UnlessAgentWork([&] { OnContention(env, thread, monitor); });
            }),
        &events.AddListener<&Callbacks::MonitorWait>(
            [this](JNIEnv* env, jthread thread, jobject monitor, jlong) {
              UnlessAgentWork([&] { OnWait(env, thread, monitor); });
            })};
  }

  bool Start(Java& java) override {
    if (since_.load() != Clock::time_point::max()) return true;
    vm_.Acquire({.can_generate_monitor_events = 1});
    timer_.Start(java);
    if (durations_.cell_ == 0) {
      // Before JDK 24, the JVM also sends the event for a wait that is about to throw
      // IllegalMonitorStateException.
      if (vm_.version() < 24)
        holds_lock_ = reinterpret_cast<decltype(holds_lock_)>(Vm::Function("JVM_HoldsLock"));
      durations_ = vmpulse_monitor_contention_duration_seconds();
    }
    since_ = Clock::now();
    for (Listener* listener : listeners_) listener->SetEnabled(true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    since_ = Clock::time_point::max();
    for (Listener* listener : listeners_) listener->SetEnabled(false);
  }

 private:
  // The enter is counted when the thread blocks, so that one which never gets the monitor shows
  // too.
  void OnContention(JNIEnv* env, jthread thread, jobject monitor) {
    const BlockedPeriod period{BlockedPeriod::Kind::kEnter, Clock::now(),
                               timer_.ClassOf(env, monitor, contended_), timer_.Site(env, thread)};
    contended_.Count(period.by_class);
    timer_.Store(env, thread, period);
  }

  void OnWait(JNIEnv* env, jthread thread, jobject monitor) {
    if (holds_lock_ != nullptr && holds_lock_(env, nullptr, monitor) == JNI_FALSE) return;
    const BlockedPeriod period{BlockedPeriod::Kind::kWait, Clock::now(),
                               timer_.ClassOf(env, monitor, waited_)};
    waited_.Count(period.by_class);
    timer_.Store(env, thread, period);
  }

  void OnResume(JNIEnv* env, jthread thread, BlockedPeriod::Kind kind) {
    const std::optional<BlockedPeriod> period = timer_.TakeStored(env, thread, kind, since_);
    if (!period) return;
    const double seconds = period->Finish();
    if (kind == BlockedPeriod::Kind::kEnter) vmpulse_histogram_observe(durations_, seconds);
  }

  const Vm& vm_;
  BlockingTimer& timer_;
  TimedFamilies contended_;
  TimedFamilies waited_;
  std::array<Listener*, 4> listeners_{};
  jboolean (*holds_lock_)(JNIEnv*, jclass, jobject) = nullptr;
  vmpulse_histogram durations_{};
  std::atomic<Clock::time_point> since_ = Clock::time_point::max();
};

}  // namespace

std::unique_ptr<Probe> MakeMonitorsProbe(Context& context) {
  return std::make_unique<MonitorsProbe>(context);
}

}  // namespace vmpulse::jvm
