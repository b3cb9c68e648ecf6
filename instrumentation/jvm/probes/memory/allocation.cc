// Allocation by class, estimated from the JVM's samples.
#include <vmpulse/catalog.h>

#include <atomic>
#include <cmath>

#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/base/virtual_thread_guard.h"
#include "jvm/probes/memory/allocation_sampler.h"
#include "jvm/probes/memory/placed_samples.h"

namespace vmpulse::jvm {
namespace {

constexpr Admission kAllocatedClasses{
    .first_come_share = 0.1, .least_amount = 128 << 10, .least_share = 0.003};

class AllocationProbe : public Probe {
 public:
  explicit AllocationProbe(Context& context)
      : vm_(context.vm),
        options_(context.options),
        placed_(context.Shared<PlacedSamples>()),
        cap_(context.NewCap(kAllocatedClasses)),
        sampler_(
            context.vm,
            context.events.AddListener<&jvmtiEventCallbacks::SampledObjectAlloc>(
                [this](JNIEnv* env, jthread, jobject object, jclass type, jlong size) {
                  UnlessAgentWork([&] { OnSample(env, object, type, static_cast<double>(size)); });
                }),
            context.wakeup),
        guard_(context, limitation::no_allocation_samples, [this] { sampler_.Release(); }) {}

  bool Start(Java& java) override {
    if (!placed_.CanSupply(probe::allocation)) return false;  // The calls below would crash JDK 8.
    guard_.Start(java);
    interval_ = static_cast<double>(options_.allocation_sample);
    if (!sampler_.Take(static_cast<jint>(options_.allocation_sample))) throw TakenByAnother();
    return true;
  }

  void Stop(Java& /*java*/) override { sampler_.Release(); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return options_.interval;
  }
  [[nodiscard]] bool WantsEarlyPoll() const override {
    return !sampler_.is_held() || guard_.MustStop();
  }

  void Poll(Java& java) override {
    guard_.Check(java);
    if (!sampler_.is_held()) throw TakenByAnother();
  }

 private:
  static Postponed TakenByAnother() {
    return {Reason::kOtherAgent, "another agent is sampling allocations"};
  }

  // The distances between samples are exponentially distributed. So an object of this size is
  // sampled with the probability 1 - exp(-size / interval), and a sample represents the inverse of
  // that many objects.
  void OnSample(JNIEnv* env, jobject object, jclass type, double size) {
    const double objects = -1 / std::expm1(-size / interval_);
    const auto signature = vm_.Signature(type);
    const auto placement = cap_.AddWeight(cap_.FindClass(signature.get()), objects * size);
    objects_.Add(placement, objects);
    bytes_.Add(placement, objects * size);
    placed_.Offer({env, object, signature.get(), size, objects * size});
  }

  const Vm& vm_;
  const Options& options_;
  PlacedSamples& placed_;
  LabelCap& cap_;
  AllocationSampler sampler_;
  VirtualThreadGuard guard_;
  CappedFractionalCounters objects_{cap_, vmpulse_estimated_allocated_objects_total};
  CappedFractionalCounters bytes_{cap_, vmpulse_estimated_allocated_bytes_total};
  std::atomic<double> interval_ = 1;
};

}  // namespace

std::unique_ptr<Probe> MakeAllocationProbe(Context& context) {
  return std::make_unique<AllocationProbe>(context);
}

}  // namespace vmpulse::jvm
