// Time that work waits for a pool, semaphore, latch, future or full queue.
#include "jvm/probes/waiting/park_hook.h"

namespace vmpulse::jvm {
namespace {

class ResourceWaitsProbe : public ParkingProbe {
 public:
  explicit ResourceWaitsProbe(Context& context) : ParkingProbe(context, Feature::kResourceWaits) {}

  bool Start(Java& java) override {
    waits_.SetRule({context_.options.work_waits, context_.options.idle_waits});
    return ParkingProbe::Start(java);
  }
};

}  // namespace

std::unique_ptr<Probe> MakeResourceWaitsProbe(Context& context) {
  return std::make_unique<ResourceWaitsProbe>(context);
}

}  // namespace vmpulse::jvm
