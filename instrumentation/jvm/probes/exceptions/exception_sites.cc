// Exceptions by where they are made, estimated from samples of those that `exceptions` counts.
#include <vmpulse/catalog.h>

#include <array>
#include <functional>

#include "jvm/labels/names.h"
#include "jvm/probes/base/loaded_code.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/exceptions/captures.h"
#include "jvm/probes/exceptions/jdk_handlers.h"
#include "jvm/stacks/walk_sampler.h"

namespace vmpulse::jvm {
namespace {

template <vmpulse_exception_scope kScope>
vmpulse_fractional_counter ExceptionsIn(const char* type, const char* site, const char* caller) {
  return vmpulse_estimated_exceptions_total(type, site, caller, kScope);
}

class ExceptionSitesProbe : public Probe {
 public:
  explicit ExceptionSitesProbe(Context& context)
      : context_(context),
        on_capture_(context.Shared<Captures>().event.AddListener(
            std::bind_front(&ExceptionSitesProbe::OnCapture, this))) {}

  bool Start(Java& /*java*/) override {
    context_.vm.Acquire(LoadedCode::kCapabilities);
    on_capture_.SetEnabled(Captures::AreCounted(context_.options));
    return on_capture_.is_enabled();
  }

  void Stop(Java& /*java*/) override { on_capture_.SetEnabled(false); }

 private:
  // Exceptions of one class and depth get at most half of the walks, so that a storm does not hide
  // a rare exception from elsewhere.
  void OnCapture(const Capture& capture) {
    const size_t key =
        std::hash<std::string_view>()(capture.signature) + static_cast<size_t>(capture.frames);
    const double in_group = groups_[key % groups_.size()].Choose(1, sampler_.Allowance() / 2);
    if (in_group > 0) sampler_.Offer(1, [&](double factor) { Count(capture, in_group * factor); });
  }

  void Count(const Capture& capture, double exceptions) {
    Making making(context_.vm, capture);
    const Place place = context_.places.Find(making.stack, making.depth);
    (handlers_.Swallow(capture.env, making) ? of_runtime_ : of_application_)
        .Count(JoinLabels({ClassLabel(capture.signature), place.site, place.caller}), exceptions);
  }

  Context& context_;
  Listener& on_capture_;
  std::array<Thinning, 251> groups_;
  WalkSampler sampler_{context_.walks, 0.05};
  JdkHandlers handlers_{context_.vm};
  LabelCap& cap_ = context_.NewCap(admission::kEvents);
  CappedFractionalCounters of_application_{cap_, ExceptionsIn<VMPULSE_SCOPE_APPLICATION>};
  CappedFractionalCounters of_runtime_{cap_, ExceptionsIn<VMPULSE_SCOPE_RUNTIME>};
};

}  // namespace

std::unique_ptr<Probe> MakeExceptionSitesProbe(Context& context) {
  return std::make_unique<ExceptionSitesProbe>(context);
}

}  // namespace vmpulse::jvm
