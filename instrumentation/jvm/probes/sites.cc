// The switch for sites. They are found as part of the events of monitors and locks.
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

class Sites : public Probe {
 public:
  explicit Sites(Context& context) : blocking_(context.blocking) {}

  bool Start(Java& /*java*/) override {
    blocking_.set_finds_sites(true);
    return true;
  }
  void Stop(Java& /*java*/) override { blocking_.set_finds_sites(false); }

 private:
  Blocking& blocking_;
};

}  // namespace

std::unique_ptr<Probe> MakeSites(Context& context) { return std::make_unique<Sites>(context); }

}  // namespace vmpulse::jvm
