// Biased locking: whether it is on, and its revocations by class.
#include <vmpulse/catalog.h>

#include "common/text.h"
#include "jvm/management.h"
#include "jvm/probes/reservation_sources.h"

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

  void Prepare() override { loaded_at_start_up_ = Clock::now(); }

  bool Start(Java& java) override {
    if (!is_enabled_) AskJvm(java);
    vmpulse_gauge_set(vmpulse_lock_reservation_enabled(), *is_enabled_ ? 1 : 0);
    // The flight recorder is too heavy to run unasked.
    const bool is_affordable =
        context_.vm.version() > 8 || context_.options.wish(ProbeId::kLockReservation) == Wish::kOn;
    if (!*is_enabled_ || !is_affordable) {
      Stop(java);
    } else if (Clock::now() < not_before_) {
      state_ = State::kNotYet;
    } else {
      Follow(java);
    }
    return is_affordable || !*is_enabled_;
  }

  void Stop(Java& java) override {
    if (std::exchange(state_, State::kIdle) == State::kFollowing) source_->Stop(java);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    if (state_ == State::kNotYet) return std::chrono::milliseconds(100);
    return state_ == State::kFollowing ? source_->Period() : std::nullopt;
  }

  void Poll(Java& java) override {
    if (state_ == State::kFollowing) {
      source_->Poll(java);
    } else if (Clock::now() >= not_before_) {
      state_ = State::kIdle;
      Follow(java);
    }
  }

  void PollAtExit(Java& java) override {
    if (state_ == State::kFollowing) source_->PollAtExit(java);
  }

 private:
  enum class State { kIdle, kNotYet, kFollowing };

  void AskJvm(Java& java) {
    const std::string flags = context_.vm.version() > kLastVersionWithIt
                                  ? ""
                                  : RunCommand(context_.vm, java, "VM.flags -all");
    is_enabled_ = After(After(flags, " UseBiasedLocking "), "= ").starts_with("true");
    // The recorder fixes the time zone and the security properties, so main gets its turn first.
    // Nothing is lost, because JDK 8 biases no lock in its first seconds.
    if (context_.vm.version() > 8 || !loaded_at_start_up_) return;
    std::string_view delay_ms = After(After(flags, " BiasedLockingStartupDelay "), "= ");
    not_before_ =
        *loaded_at_start_up_ + std::chrono::milliseconds(TakeNumber(delay_ms).value_or(0) / 2);
  }

  void Follow(Java& java) {
    source_->Start(java);
    state_ = State::kFollowing;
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
  std::optional<Clock::time_point> loaded_at_start_up_;
  Clock::time_point not_before_;
  State state_ = State::kIdle;
};

}  // namespace

std::unique_ptr<Probe> MakeLockReservation(Context& context) {
  return std::make_unique<LockReservation>(context);
}

}  // namespace vmpulse::jvm
