// Switches on the samples of holders, for the waits of the probes `monitors` and `locks`.
#include "jvm/probes/waiting/timing/waits.h"

namespace vmpulse::jvm {
namespace {

class HoldersProbe : public WaitingProbe {
 public:
  explicit HoldersProbe(Context& context) : WaitingProbe(context, Feature::kHolders) {}

  bool Start(Java& java) override {
    waits_.holders.Start();
    return WaitingProbe::Start(java);
  }
};

}  // namespace

std::unique_ptr<Probe> MakeHoldersProbe(Context& context) {
  return std::make_unique<HoldersProbe>(context);
}

}  // namespace vmpulse::jvm
