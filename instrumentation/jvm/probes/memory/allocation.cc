// Allocation by class, estimated from the JVM's samples.
#include <vmpulse/catalog.h>

#include <cmath>

#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/memory/allocation_sampler.h"

namespace vmpulse::jvm {
namespace {

class AllocationProbe : public Probe {
 public:
  explicit AllocationProbe(Context& context)
      : vm_(context.vm),
        options_(context.options),
        cap_(context.NewCap()),
        sampler_(context.vm,
                 context.events.AddListener<&jvmtiEventCallbacks::SampledObjectAlloc>(
                     [this](JNIEnv*, jthread, jobject, jclass type, jlong size) {
                       UnlessAgentWork([&] { OnSample(type, static_cast<double>(size)); });
                     }),
                 context.wakeup) {}

  bool Start(Java& /*java*/) override {
    if (vm_.version() < 11) {  // The calls below would crash JDK 8.
      if (options_.mode(probe::allocation) == ProbeMode::kAuto) return false;
      throw Error(Reason::kUnavailable, "it needs JDK 11 or later");
    }
    interval_ = static_cast<double>(options_.allocation_sample);
    if (!sampler_.Take(static_cast<jint>(options_.allocation_sample))) throw TakenByAnother();
    return true;
  }

  void Stop(Java& /*java*/) override { sampler_.Release(); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return options_.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override { return !sampler_.is_held(); }

  void Poll(Java& /*java*/) override {
    if (!sampler_.is_held()) throw TakenByAnother();
  }

 private:
  static Postponed TakenByAnother() {
    return {Reason::kOtherAgent, "another agent is sampling allocations"};
  }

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
  AllocationSampler sampler_;
  CappedFractionalCounters objects_{cap_, vmpulse_estimated_allocated_objects_total};
  CappedFractionalCounters bytes_{cap_, vmpulse_estimated_allocated_bytes_total};
  std::atomic<double> interval_ = 1;
};

}  // namespace

std::unique_ptr<Probe> MakeAllocationProbe(Context& context) {
  return std::make_unique<AllocationProbe>(context);
}

}  // namespace vmpulse::jvm
