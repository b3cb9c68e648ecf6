// The one rule that decides when a name gets its own series in a capped family.
// docs/operators/agent.md gives it with each family's numbers.
#ifndef VMPULSE_JVM_LABELS_ADMISSION_H_
#define VMPULSE_JVM_LABELS_ADMISSION_H_

#include <chrono>
#include <cstddef>

namespace vmpulse::jvm {

using Seconds = std::chrono::duration<double>;

// The recent weight of a name or of a whole family, in events, seconds or bytes.
struct Weight {
  [[nodiscard]] double Sum() const { return in_this_poll + earlier; }

  // Moves this poll's weight to the earlier weight, which fades within a few windows.
  void EndPoll(Seconds interval);

  double in_this_poll = 0;
  double earlier = 0;
  Seconds age{};  // The length of the polls since it was first seen.
};

// How much of a cap is in use.
struct Room {
  size_t used = 0;
  size_t limit = 0;
};

// A name matters if it has both the least amount and the least share. Since a series is never taken
// away, those bars rise in the last quarter of the cap, which is so kept for real culprits.
struct Admission {
  [[nodiscard]] bool IsFirstCome(Room room) const {
    return static_cast<double>(room.used) < first_come_share * static_cast<double>(room.limit);
  }

  // For a counter, at the end of a poll. So that a start-up takes few series, a burst within one
  // poll must be a large part of its family, and a new name needs more than the least share.
  [[nodiscard]] bool AdmitsRate(Weight name, Weight family, Seconds interval, Room room) const;

  // For a gauge, given its value and the sum of its family.
  [[nodiscard]] bool AdmitsLevel(double name, double family, Room room) const;

  // This share of the series goes to the first names seen, so that a small program is counted in
  // full.
  double first_come_share = 0;
  double least_amount = 0;  // It is per second for a counter.
  double least_share = 0;
};

// The numbers that several probes use.
namespace admission {
inline constexpr Admission kEvents{.first_come_share = 0.25, .least_amount = 0.5};
inline constexpr Admission kWaits{.first_come_share = 0.25, .least_amount = 0.02};
inline constexpr Admission kCounts{.first_come_share = 0.25, .least_amount = 1};
// Libraries are few, and one that leaks may do so slowly.
inline constexpr Admission kLibraries{.first_come_share = 0.75, .least_amount = 0.01};
}  // namespace admission

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_ADMISSION_H_
