// Contention for monitors, and waits on them.
#include <vmpulse/catalog.h>

#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

constexpr auto kEvents = {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, JVMTI_EVENT_MONITOR_WAITED,
                          JVMTI_EVENT_MONITOR_CONTENDED_ENTER, JVMTI_EVENT_MONITOR_WAIT};

class Monitors : public Probe {
 public:
  explicit Monitors(Context& context)
      : vm_(context.vm),
        blocking_(context.blocking),
        contended_(context.NewCap(), vmpulse_monitor_contended_enters_total,
                   vmpulse_monitor_contended_seconds_total),
        waited_(context.NewCap(), vmpulse_monitor_waits_total, vmpulse_monitor_wait_seconds_total) {
    instance = this;
    jvmtiEventCallbacks& callbacks = context.vm.callbacks();
    callbacks.MonitorContendedEnter = [](jvmtiEnv*, JNIEnv* env, jthread thread, jobject monitor) {
      OnEvent([&] { instance->OnContention(env, thread, monitor); });
    };
    callbacks.MonitorContendedEntered = [](jvmtiEnv*, JNIEnv* env, jthread thread, jobject) {
      OnEvent([&] { instance->OnResuming(env, thread, Episode::Kind::kEnter); });
    };
    callbacks.MonitorWait = [](jvmtiEnv*, JNIEnv* env, jthread thread, jobject monitor, jlong) {
      OnEvent([&] { instance->OnWait(env, thread, monitor); });
    };
    callbacks.MonitorWaited = [](jvmtiEnv*, JNIEnv* env, jthread thread, jobject, jboolean) {
      OnEvent([&] { instance->OnResuming(env, thread, Episode::Kind::kWait); });
    };
  }

  bool Start(Java& java) override {
    if (since_.load() != Episode::Time::max()) return true;
    vm_.Acquire({.can_generate_monitor_events = 1});
    blocking_.Start(java);
    if (durations_.cell_ == 0) {
      // Older JDKs also announce a wait that is about to throw IllegalMonitorStateException.
      if (vm_.version() < 24)
        holds_lock_ = reinterpret_cast<decltype(holds_lock_)>(Vm::Function("JVM_HoldsLock"));
      durations_ = vmpulse_monitor_contention_duration_seconds();
    }
    since_ = Clock::now();
    vm_.Listen(kEvents, true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    since_ = Episode::Time::max();
    vm_.Listen(kEvents, false);
  }

 private:
  // Counted at once, so that a thread which never gets the monitor shows too.
  void OnContention(JNIEnv* env, jthread thread, jobject monitor) {
    const Episode episode{Episode::Kind::kEnter, Clock::now(),
                          blocking_.ClassOf(env, monitor, contended_), blocking_.Site(env, thread)};
    contended_.Count(episode.by_class);
    blocking_.Keep(env, thread, episode);
  }

  void OnWait(JNIEnv* env, jthread thread, jobject monitor) {
    if (holds_lock_ != nullptr && holds_lock_(env, nullptr, monitor) == JNI_FALSE) return;
    const Episode episode{Episode::Kind::kWait, Clock::now(),
                          blocking_.ClassOf(env, monitor, waited_)};
    waited_.Count(episode.by_class);
    blocking_.Keep(env, thread, episode);
  }

  void OnResuming(JNIEnv* env, jthread thread, Episode::Kind kind) {
    const std::optional<Episode> episode = blocking_.Take(env, thread, kind, since_);
    if (!episode) return;
    const double seconds = episode->Settle();
    if (kind == Episode::Kind::kEnter) vmpulse_histogram_observe(durations_, seconds);
  }

  static inline Monitors* instance = nullptr;
  const Vm& vm_;
  Blocking& blocking_;
  Ledger contended_;
  Ledger waited_;
  jboolean (*holds_lock_)(JNIEnv*, jclass, jobject) = nullptr;
  vmpulse_histogram durations_{};
  std::atomic<Episode::Time> since_ = Episode::Time::max();
};

}  // namespace

std::unique_ptr<Probe> MakeMonitors(Context& context) {
  return std::make_unique<Monitors>(context);
}

}  // namespace vmpulse::jvm
