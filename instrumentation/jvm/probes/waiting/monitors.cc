// Contention for monitors, and waits on them. Their events would keep virtual threads alive, so
// once there are any, the events are switched off and the census takes over.
#include <vmpulse/catalog.h>

#include <array>
#include <mutex>
#include <optional>

#include "jvm/jvmti/error.h"
#include "jvm/probes/waiting/timing/waits.h"

namespace vmpulse::jvm {
namespace {

class MonitorsProbe : public WaitingProbe {
 public:
  explicit MonitorsProbe(Context& context) : WaitingProbe(context, Feature::kMonitors) {
    using Callbacks = jvmtiEventCallbacks;
    EventDispatcher& events = context.events;
    // The events that end a wait are enabled first, so that no wait is left open.
    listeners_ = {&events.AddListener<&Callbacks::MonitorContendedEntered>(
                      [this](JNIEnv* env, jthread thread, jobject monitor) {
                        UnlessAgentWork([&] { End(env, thread, monitor, WaitKind::kMonitor); });
                      }),
                  &events.AddListener<&Callbacks::MonitorWaited>([this](JNIEnv* env, jthread thread,
                                                                        jobject monitor, jboolean) {
                    UnlessAgentWork([&] { End(env, thread, monitor, WaitKind::kNotification); });
                  }),
                  &events.AddListener<&Callbacks::MonitorContendedEnter>(
                      [this](JNIEnv* env, jthread thread, jobject monitor) {
                        UnlessAgentWork([&] { Begin(env, thread, monitor, WaitKind::kMonitor); });
                      }),
                  &events.AddListener<&Callbacks::MonitorWait>(
                      [this](JNIEnv* env, jthread thread, jobject monitor, jlong timeout) {
                        UnlessAgentWork([&] { OnWait(env, thread, monitor, timeout); });
                      })};
    context.virtual_threads.OnFirstUse([this] {
      const std::lock_guard lock(mutex_);
      UpdateListeners();
    });
  }

  bool Start(Java& java) override {
    context_.vm.Acquire({.can_generate_monitor_events = 1});
    if (durations_.cell_ == 0) {
      if (context_.vm.version() < 24) {
        holds_lock_ = reinterpret_cast<decltype(holds_lock_)>(Vm::Function("JVM_HoldsLock"));
      }
      durations_ = vmpulse_monitor_contention_duration_seconds();
    }
    context_.virtual_threads.Watch(java);
    RequireEventsOrCensus();
    WaitingProbe::Start(java);
    const std::lock_guard lock(mutex_);
    is_on_ = true;
    is_exact_ = context_.options.has_exact_virtual_threads;
    UpdateListeners();
    return true;
  }

  void Stop(Java& java) override {
    WaitingProbe::Stop(java);
    const std::lock_guard lock(mutex_);
    is_on_ = false;
    UpdateListeners();
  }

  void Poll(Java& java) override {
    RequireEventsOrCensus();
    WaitingProbe::Poll(java);
  }

 private:
  void RequireEventsOrCensus() const {
    if (context_.IsJdkKnown() || !context_.virtual_threads.is_in_use() ||
        context_.options.has_exact_virtual_threads) {
      return;
    }
    throw Postponed(
        Reason::kUnavailable,
        "its events would keep virtual threads alive, and the agent has not been checked "
        "on this JDK. To try all the same, give newest_jdk=" +
            std::to_string(context_.vm.version()));
  }

  // The caller must hold the mutex.
  void UpdateListeners() {
    const bool listens = is_on_ && (is_exact_ || !context_.virtual_threads.is_in_use());
    if (!listens) waits_.Switch(Source::kMonitorEvents, false);
    for (size_t i = 0; i < listeners_.size(); ++i) {
      if (i == kEventsThatEnd && listens) waits_.Switch(Source::kMonitorEvents, true);
      listeners_[i]->SetEnabled(listens);
    }
  }

  // The JVM also sends the event for a wait that is about to throw: always for a negative timeout,
  // and before JDK 24 for a monitor that the thread does not hold.
  void OnWait(JNIEnv* env, jthread thread, jobject monitor, jlong timeout) const {
    if (timeout < 0 || (holds_lock_ != nullptr && holds_lock_(env, nullptr, monitor) == JNI_FALSE))
      return;
    Begin(env, thread, monitor, WaitKind::kNotification);
  }

  void Begin(JNIEnv* env, jthread thread, jobject monitor, WaitKind kind) const {
    if (thread == nullptr) return;  // The thread is still attaching itself to the JVM.
    if (context_.virtual_threads.IsVirtual(env, thread)) {
      waits_.timer.BeginOnVirtual(env, thread, monitor, {Source::kMonitorEvents, kind});
    } else {
      waits_.timer.Begin(env, thread, monitor, {Source::kMonitorEvents, kind});
    }
  }

  void End(JNIEnv* env, jthread thread, jobject monitor, WaitKind kind) const {
    const std::optional<double> seconds = context_.virtual_threads.IsVirtual(env, thread)
                                              ? waits_.timer.EndOnVirtual(env, thread, kind)
                                              : waits_.timer.End(env, monitor, kind);
    if (seconds && kind == WaitKind::kMonitor) vmpulse_histogram_observe(durations_, *seconds);
  }

  static constexpr size_t kEventsThatEnd = 2;

  std::array<Listener*, 4> listeners_{};
  jboolean (*holds_lock_)(JNIEnv*, jclass, jobject) = nullptr;
  vmpulse_histogram durations_{};
  // The first carrier thread switches the listeners too, so this guards them and what follows.
  std::mutex mutex_;
  bool is_on_ = false;
  bool is_exact_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeMonitorsProbe(Context& context) {
  return std::make_unique<MonitorsProbe>(context);
}

}  // namespace vmpulse::jvm
