// Biased locking: whether it is on, and its revocations by class.
#include <vmpulse/catalog.h>

#include "common/text.h"
#include "jvm/hotspot/commands.h"
#include "jvm/probes/locking/revocation_sources.h"

namespace vmpulse::jvm {
namespace {

constexpr int kLastJdkWithBiasedLocking = 17;

// A class has only a few of these in its life.
constexpr Admission kBulkOperations{.first_come_share = 0.5};

class LockReservationProbe : public Probe {
 public:
  explicit LockReservationProbe(Context& context)
      : context_(context),
        single_(context.NewCap(admission::kEvents), vmpulse_lock_reservation_revocations_total),
        bulk_(context.NewCap(kBulkOperations)),
        source_((context.vm.version() > 8 ? MakeRevocationLog : MakeRevocationRecorder)(context,
                                                                                        Count)) {
    instance = this;
  }

  void Prepare() override { loaded_at_start_up_ = Clock::now(); }

  bool Start(Java& java) override {
    if (!is_enabled_) ReadFlags(java);
    vmpulse_gauge_set(vmpulse_lock_reservation_enabled(), *is_enabled_ ? 1 : 0);
    // On JDK 8 the only source is the flight recorder, which costs too much to run by default.
    const bool is_allowed = context_.vm.version() > 8 ||
                            context_.options.mode(probe::lock_reservation) == ProbeMode::kOn;
    if (!*is_enabled_ || !is_allowed) {
      Stop(java);
    } else if (Clock::now() < not_before_) {
      state_ = State::kDelayed;
    } else {
      StartSource(java);
    }
    return is_allowed || !*is_enabled_;
  }

  void Stop(Java& java) override {
    if (std::exchange(state_, State::kIdle) == State::kRunning) source_->Stop(java);
  }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    if (state_ == State::kDelayed) return std::chrono::milliseconds(100);
    return state_ == State::kRunning ? source_->Period() : std::nullopt;
  }

  void Poll(Java& java) override {
    if (state_ == State::kRunning) {
      source_->Poll(java);
    } else if (Clock::now() >= not_before_) {
      state_ = State::kIdle;
      StartSource(java);
    }
  }

  void PollAtExit(Java& java) override {
    if (state_ == State::kRunning) source_->PollAtExit(java);
  }

 private:
  enum class State { kIdle, kDelayed, kRunning };

  void ReadFlags(Java& java) {
    const std::string flags = context_.vm.version() > kLastJdkWithBiasedLocking
                                  ? ""
                                  : RunCommand(context_.vm, java, "VM.flags -all");
    is_enabled_ = After(After(flags, " UseBiasedLocking "), "= ").starts_with("true");
    // Starting JDK 8's recorder reads the time zone and the security properties once and for all,
    // so it is delayed until main has had time to set them. No revocation is missed, because JDK 8
    // biases no lock during its BiasedLockingStartupDelay.
    if (context_.vm.version() > 8 || !loaded_at_start_up_) return;
    std::string_view delay_ms = After(After(flags, " BiasedLockingStartupDelay "), "= ");
    not_before_ =
        *loaded_at_start_up_ + std::chrono::milliseconds(TakeNumber(delay_ms).value_or(0) / 2);
  }

  void StartSource(Java& java) {
    source_->Start(java);
    state_ = State::kRunning;
  }

  static void Count(const Revocation& revocation) {
    CappedCounters& bulk =
        revocation.bulk == VMPULSE_BULK_REBIAS ? instance->rebiases_ : instance->revokes_;
    (revocation.bulk ? bulk : instance->single_).CountClass(revocation.class_name);
  }

  static inline LockReservationProbe* instance = nullptr;
  Context& context_;
  CappedCounters single_;
  LabelCap& bulk_;
  CappedCounters rebiases_{
      bulk_, std::bind_front(vmpulse_lock_reservation_bulk_operations_total, VMPULSE_BULK_REBIAS)};
  CappedCounters revokes_{
      bulk_, std::bind_front(vmpulse_lock_reservation_bulk_operations_total, VMPULSE_BULK_REVOKE)};
  std::unique_ptr<Probe> source_;
  std::optional<bool> is_enabled_;
  std::optional<Clock::time_point> loaded_at_start_up_;
  Clock::time_point not_before_;
  State state_ = State::kIdle;
};

}  // namespace

std::unique_ptr<Probe> MakeLockReservationProbe(Context& context) {
  return std::make_unique<LockReservationProbe>(context);
}

}  // namespace vmpulse::jvm
