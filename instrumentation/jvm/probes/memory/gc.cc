// The duration of each of the collector's pauses. All threads are stopped during these events, so
// the listeners must not lock, allocate or call the JVM.
#include <vmpulse/catalog.h>

#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {
namespace {

class GcProbe : public Probe {
 public:
  explicit GcProbe(Context& context)
      : vm_(context.vm),
        on_start_(context.events.AddListener<&jvmtiEventCallbacks::GarbageCollectionStart>(
            [this] { start_ = Clock::now(); })),
        on_finish_(context.events.AddListener<&jvmtiEventCallbacks::GarbageCollectionFinish>(
            [this] { OnFinish(); })) {}

  bool Start(Java& /*java*/) override {
    vm_.Acquire({.can_generate_garbage_collection_events = 1});
    if (pauses_.cell_ == 0) pauses_ = vmpulse_gc_pause_duration_seconds();
    // The probe may have been stopped during a pause, whose start must not be matched with an end.
    if (!on_finish_.is_enabled()) start_ = Clock::time_point();
    on_finish_.SetEnabled(true);
    on_start_.SetEnabled(true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    on_start_.SetEnabled(false);
    on_finish_.SetEnabled(false);
  }

 private:
  void OnFinish() {
    const Clock::time_point start = start_.exchange({});
    if (start == Clock::time_point()) return;
    vmpulse_histogram_observe(pauses_, std::chrono::duration<double>(Clock::now() - start).count());
  }

  const Vm& vm_;
  Listener& on_start_;
  Listener& on_finish_;
  vmpulse_histogram pauses_{};
  std::atomic<Clock::time_point> start_{};
};

}  // namespace

std::unique_ptr<Probe> MakeGcProbe(Context& context) { return std::make_unique<GcProbe>(context); }

}  // namespace vmpulse::jvm
