// Allocation by class, estimated from the JVM's samples.
#include <vmpulse/catalog.h>

#include <cmath>

#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {
namespace {

// Only one agent can hold this capability. It is not acquired in Prepare, because an agent that is
// loaded later and requires it would then keep the JVM from starting.
constexpr jvmtiCapabilities kCapability = {.can_generate_sampled_object_alloc_events = 1};

class AllocationProbe : public Probe {
 public:
  explicit AllocationProbe(Context& context)
      : vm_(context.vm),
        options_(context.options),
        cap_(context.NewCap()),
        on_sample_(context.events.AddListener<&jvmtiEventCallbacks::SampledObjectAlloc>(
            [this](JNIEnv*, jthread, jobject, jclass type, jlong size) {
              UnlessAgentWork([&] { OnSample(type, static_cast<double>(size)); });
            })) {}

  bool Start(Java& /*java*/) override {
    if (vm_.version() < 11) {  // The calls below would crash JDK 8.
      if (options_.mode(probe::allocation) == ProbeMode::kAuto) return false;
      throw Error(Reason::kUnavailable, "it needs JDK 11 or later");
    }
    if (!vm_.TryAcquire(kCapability)) {
      throw Error(Reason::kOtherAgent, "another agent is sampling allocations");
    }
    interval_ = static_cast<double>(options_.allocation_sample);
    Check(vm_.jvmti()->SetHeapSamplingInterval(static_cast<jint>(options_.allocation_sample)),
          "SetHeapSamplingInterval");
    on_sample_.SetEnabled(true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    on_sample_.SetEnabled(false);
    Check(vm_.jvmti()->RelinquishCapabilities(&kCapability), "RelinquishCapabilities");
  }

 private:
  // The distances between samples are exponentially distributed. So an object of this size is
  // sampled with the probability 1 - exp(-size / interval), and a sample represents the inverse of
  // that many objects.
  void OnSample(jclass type, double size) {
    const double objects = -1 / std::expm1(-size / interval_);
    const LabelCap::Slot slot =
        cap_.AddWeight(cap_.FindClass(vm_.Signature(type).get()), objects * size);
    vmpulse_add_fractional(objects_[slot], objects);
    vmpulse_add_fractional(bytes_[slot], objects * size);
  }

  const Vm& vm_;
  const Options& options_;
  LabelCap& cap_;
  Listener& on_sample_;
  CappedFractionalCounters objects_{cap_, vmpulse_estimated_allocated_objects_total};
  CappedFractionalCounters bytes_{cap_, vmpulse_estimated_allocated_bytes_total};
  std::atomic<double> interval_ = 1;
};

}  // namespace

std::unique_ptr<Probe> MakeAllocationProbe(Context& context) {
  return std::make_unique<AllocationProbe>(context);
}

}  // namespace vmpulse::jvm
