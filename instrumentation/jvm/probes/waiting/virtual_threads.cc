// How many virtual threads there are, and for how long they block their carriers.
#include <vmpulse/catalog.h>

#include <cmath>
#include <optional>

#include "jvm/probes/waiting/park_hook.h"

namespace vmpulse::jvm {
namespace {

class VirtualThreadsProbe : public ParkingProbe {
 public:
  explicit VirtualThreadsProbe(Context& context)
      : ParkingProbe(context, Feature::kVirtualThreads) {}

  // One set of options may serve JVMs of several versions, so an older JDK is no error.
  bool Start(Java& java) override {
    return context_.vm.version() >= 21 && ParkingProbe::Start(java);
  }

  void Stop(Java& java) override {
    ParkingProbe::Stop(java);
    if (live_.cell_ == 0) return;
    vmpulse_gauge_clear(live_);
    vmpulse_gauge_clear(queued_);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return ParkingProbe::Period().value_or(context_.options.interval);
  }

  void Poll(Java& java) override {
    ParkingProbe::Poll(java);
    const std::optional<double> live = waits_.live_virtual_threads();
    if (!live) return;
    live_ = vmpulse_virtual_threads(VMPULSE_VIRTUAL_THREAD_LIVE);
    queued_ = vmpulse_virtual_threads(VMPULSE_VIRTUAL_THREAD_QUEUED);
    vmpulse_gauge_set(live_, std::round(*live));
    vmpulse_gauge_set(queued_, waits_.inspector.virtual_threads.CountQueued(java));
  }

 private:
  vmpulse_gauge live_{};
  vmpulse_gauge queued_{};
};

}  // namespace

std::unique_ptr<Probe> MakeVirtualThreadsProbe(Context& context) {
  return std::make_unique<VirtualThreadsProbe>(context);
}

}  // namespace vmpulse::jvm
