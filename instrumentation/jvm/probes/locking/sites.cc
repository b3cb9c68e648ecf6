// This probe is only a switch. Sites are found in the events of the probes `monitors` and `locks`.
#include "jvm/probes/base/probe.h"
#include "jvm/probes/locking/blocking_timer.h"

namespace vmpulse::jvm {
namespace {

class SitesProbe : public Probe {
 public:
  explicit SitesProbe(Context& context) : timer_(context.Shared<BlockingTimer>()) {}

  bool Start(Java& /*java*/) override {
    timer_.set_finds_sites(true);
    return true;
  }
  void Stop(Java& /*java*/) override { timer_.set_finds_sites(false); }

 private:
  BlockingTimer& timer_;
};

}  // namespace

std::unique_ptr<Probe> MakeSitesProbe(Context& context) {
  return std::make_unique<SitesProbe>(context);
}

}  // namespace vmpulse::jvm
