// The limits of the JVM's control group, for an exporter that cannot see the process in /proc.
#include "common/control_groups.h"
#include "format/container_families.h"
#include "jvm/probes/base/polling_probe.h"

namespace vmpulse::jvm {
namespace {

class ContainerProbe : public PollingProbe {
 public:
  using PollingProbe::PollingProbe;

  // A JVM that has no limit now may get one later.
  bool Start(Java& /*java*/) override { return true; }

 private:
  void Read(Java& /*java*/, PolledValues& out) override {
    const ContainerUsage usage = groups_.Read();
    for (const auto& [family, figure] : kContainerFamilies) {
      if (const std::optional<double>& value = usage.*figure) out.Put(*family, *value);
    }
  }

  ControlGroups groups_;
};

}  // namespace

std::unique_ptr<Probe> MakeContainerProbe(Context& context) {
  return std::make_unique<ContainerProbe>(context);
}

}  // namespace vmpulse::jvm
