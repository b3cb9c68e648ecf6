// Time that work waits for a pool, semaphore, latch, future or full queue.
#include "jvm/probes/waiting/park_hook.h"

namespace vmpulse::jvm {

std::unique_ptr<Probe> MakeResourceWaitsProbe(Context& context) {
  return std::make_unique<ParkingProbe>(context, Feature::kResourceWaits);
}

}  // namespace vmpulse::jvm
