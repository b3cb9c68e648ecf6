// This probe is only a switch. Sites are found for the waits of the probes `monitors` and `locks`.
#include "jvm/probes/waiting/timing/waits.h"

namespace vmpulse::jvm {

std::unique_ptr<Probe> MakeSitesProbe(Context& context) {
  return std::make_unique<WaitingProbe>(context, Feature::kSites);
}

}  // namespace vmpulse::jvm
