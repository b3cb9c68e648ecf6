// Allocation by class, estimated from the JVM's samples.
#include <vmpulse/catalog.h>

#include <cmath>

#include "jvm/failure.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

// Only one agent can hold it. It is not taken in Prepare, because an agent that is loaded later and
// insists on having it would then keep the JVM from starting.
constexpr jvmtiCapabilities kCapability = {.can_generate_sampled_object_alloc_events = 1};

class Allocation : public Probe {
 public:
  explicit Allocation(Context& context)
      : vm_(context.vm), options_(context.options), cap_(context.NewCap()) {
    instance = this;
    context.vm.callbacks().SampledObjectAlloc = [](jvmtiEnv*, JNIEnv*, jthread, jobject,
                                                   jclass type, jlong size) {
      OnEvent([&] { instance->OnSample(type, static_cast<double>(size)); });
    };
  }

  bool Start(Java& /*java*/) override {
    if (vm_.version() < 11) {  // where the calls below would crash
      if (options_.wish(ProbeId::kAllocation) == Wish::kDefault) return false;
      throw Failure(Reason::kUnavailable, "it needs JDK 11 or later");
    }
    if (!vm_.TryAcquire(kCapability)) {
      throw Failure(Reason::kOtherAgent, "another agent is sampling allocations");
    }
    interval_ = static_cast<double>(options_.allocation_sample);
    Check(vm_.jvmti()->SetHeapSamplingInterval(static_cast<jint>(options_.allocation_sample)),
          "SetHeapSamplingInterval");
    vm_.Listen({JVMTI_EVENT_SAMPLED_OBJECT_ALLOC}, true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    vm_.Listen({JVMTI_EVENT_SAMPLED_OBJECT_ALLOC}, false);
    Check(vm_.jvmti()->RelinquishCapabilities(&kCapability), "RelinquishCapabilities");
  }

 private:
  // Samples fall at exponentially distributed distances, so an object of this size is hit with the
  // probability 1 - exp(-size / interval), and stands for the inverse of that.
  void OnSample(jclass type, double size) {
    const double objects = -1 / std::expm1(-size / interval_);
    const LabelCap::Slot slot =
        cap_.Weigh(cap_.FindClass(vm_.Signature(type).get()), objects * size);
    vmpulse_add_fractional(objects_[slot], objects);
    vmpulse_add_fractional(bytes_[slot], objects * size);
  }

  static inline Allocation* instance = nullptr;
  const Vm& vm_;
  const Options& options_;
  LabelCap& cap_;
  Amounts objects_{cap_, vmpulse_estimated_allocated_objects_total};
  Amounts bytes_{cap_, vmpulse_estimated_allocated_bytes_total};
  std::atomic<double> interval_ = 1;
};

}  // namespace

std::unique_ptr<Probe> MakeAllocation(Context& context) {
  return std::make_unique<Allocation>(context);
}

}  // namespace vmpulse::jvm
