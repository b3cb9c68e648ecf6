// Biased locking: whether it is on, and its revocations by class.
#include <vmpulse/catalog.h>

#include "jvm/management.h"
#include "jvm/probes/reservation_sources.h"
#include "jvm/text.h"

namespace vmpulse::jvm {
namespace {

constexpr int kLastVersionWithIt = 17;

class LockReservation : public Probe {
 public:
  explicit LockReservation(Context& context)
      : context_(context),
        single_(context.NewCap()),
        bulk_(context.NewCap()),
        source_((context.vm.version() > 8 ? MakeRevocationLog : MakeRevocationRecorder)(context,
                                                                                        Count)) {
    instance = this;
  }

  bool Start(Java& java) override {
    if (!is_enabled_) is_enabled_ = AskJvm(java);
    vmpulse_gauge_set(vmpulse_lock_reservation_enabled(), *is_enabled_ ? 1 : 0);
    // The flight recorder is too heavy to run unasked.
    const bool is_affordable =
        context_.vm.version() > 8 || context_.options.wish(ProbeId::kLockReservation) == Wish::kOn;
    if (*is_enabled_ && is_affordable) {
      is_following_ = source_->Start(java);
    } else {
      StopFollowing(java);
    }
    return true;
  }

  void Stop(Java& java) override { StopFollowing(java); }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return is_following_ ? source_->Period() : std::nullopt;
  }
  void Poll(Java& java) override { source_->Poll(java); }
  void PollAtExit(Java& java) override { source_->PollAtExit(java); }

 private:
  bool AskJvm(Java& java) const {
    if (context_.vm.version() > kLastVersionWithIt) return false;
    const std::string flags = RunCommand(context_.vm, java, "VM.flags -all");
    return After(After(flags, " UseBiasedLocking "), "= ").starts_with("true");
  }

  void StopFollowing(Java& java) {
    if (std::exchange(is_following_, false)) source_->Stop(java);
  }

  static void Count(const Revocation& revocation) {
    LabelCap& cap = revocation.bulk ? instance->bulk_ : instance->single_;
    const char* label = cap.Label(cap.Weigh(cap.FindClass(revocation.class_name)));
    vmpulse_add(revocation.bulk
                    ? vmpulse_lock_reservation_bulk_operations_total(*revocation.bulk, label)
                    : vmpulse_lock_reservation_revocations_total(label),
                1);
  }

  static inline LockReservation* instance = nullptr;
  Context& context_;
  LabelCap& single_;
  LabelCap& bulk_;
  std::unique_ptr<Probe> source_;
  std::optional<bool> is_enabled_;
  bool is_following_ = false;
};

}  // namespace

std::unique_ptr<Probe> MakeLockReservation(Context& context) {
  return std::make_unique<LockReservation>(context);
}

}  // namespace vmpulse::jvm
