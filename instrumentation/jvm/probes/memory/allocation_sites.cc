// Allocation by the method that asks for it.
#include <vmpulse/catalog.h>

#include "jvm/probes/base/probe.h"
#include "jvm/probes/base/virtual_thread_guard.h"
#include "jvm/probes/memory/placed_samples.h"

namespace vmpulse::jvm {
namespace {

// No site comes first, because those of a start-up never allocate again.
constexpr Admission kAllocatingSites{.least_amount = 128 << 10, .least_share = 0.01};

class AllocationSitesProbe : public Probe {
 public:
  explicit AllocationSitesProbe(Context& context)
      : options_(context.options),
        guard_(context, limitation::no_allocation_samples),
        samples_(context.Shared<PlacedSamples>()),
        bytes_(context.NewCap(kAllocatingSites), vmpulse_estimated_site_allocated_bytes_total),
        on_sample_(
            samples_.event.AddListener([this](const AllocationSample& sample, const Place& place) {
              bytes_.Count(place.Labels(), sample.bytes);
            })) {}

  bool Start(Java& java) override {
    const bool can_run = samples_.CanSupply(probe::allocation_sites);
    if (can_run) guard_.Start(java);
    on_sample_.SetEnabled(can_run);
    return can_run;
  }

  void Stop(Java& /*java*/) override { on_sample_.SetEnabled(false); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return options_.interval;
  }

  void Poll(Java& java) override { guard_.Check(java); }

 private:
  const Options& options_;
  VirtualThreadGuard guard_;
  PlacedSamples& samples_;
  CappedFractionalCounters bytes_;
  Listener& on_sample_;
};

}  // namespace

std::unique_ptr<Probe> MakeAllocationSitesProbe(Context& context) {
  return std::make_unique<AllocationSitesProbe>(context);
}

}  // namespace vmpulse::jvm
