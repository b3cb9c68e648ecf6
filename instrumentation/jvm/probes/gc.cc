// The length of each of the collector's pauses. The world is stopped during these events, so they
// must not lock, allocate or call the JVM.
#include <vmpulse/catalog.h>

#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

class Gc : public Probe {
 public:
  explicit Gc(Context& context) : vm_(context.vm) {
    instance = this;
    context.vm.callbacks().GarbageCollectionStart = [](jvmtiEnv*) {
      if (instance->is_on_) instance->start_ = Clock::now();
    };
    context.vm.callbacks().GarbageCollectionFinish = [](jvmtiEnv*) { instance->OnFinish(); };
  }

  bool Start(Java& /*java*/) override {
    vm_.Acquire({.can_generate_garbage_collection_events = 1});
    if (pauses_.cell_ == 0) pauses_ = vmpulse_gc_pause_duration_seconds();
    vm_.Listen({JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_GARBAGE_COLLECTION_START}, true);
    return is_on_ = true;
  }

  // The events stay on: they cost nothing, and another probe uses them too.
  void Stop(Java& /*java*/) override { is_on_ = false; }

 private:
  void OnFinish() {
    const Clock::time_point start = start_.exchange({});
    if (start == Clock::time_point()) return;
    vmpulse_histogram_observe(pauses_, std::chrono::duration<double>(Clock::now() - start).count());
  }

  static inline Gc* instance = nullptr;
  const Vm& vm_;
  vmpulse_histogram pauses_{};
  std::atomic<bool> is_on_ = false;
  std::atomic<Clock::time_point> start_{};
};

}  // namespace

std::unique_ptr<Probe> MakeGc(Context& context) { return std::make_unique<Gc>(context); }

}  // namespace vmpulse::jvm
