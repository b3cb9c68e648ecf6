#include "jvm/probes/memory/placed_samples.h"

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

bool PlacedSamples::CanSupply(const ProbeSpec& other) const {
  const Options& options = context_.options;
  if (context_.vm.version() >= 11) return options.mode(probe::allocation) != ProbeMode::kOff;
  if (options.mode(other) == ProbeMode::kAuto) return false;
  throw Error(Reason::kUnavailable, "it needs JDK 11 or later");
}

void PlacedSamples::Offer(AllocationSample sample) {
  if (!is_wanted_) return;
  sampler_.Offer(sample.bytes, [&](double factor) {
    sample.bytes *= factor;
    Stack stack(context_.vm, sample.env);
    event.Dispatch(sample, context_.places.Find(stack));
  });
}

}  // namespace vmpulse::jvm
