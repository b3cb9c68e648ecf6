// Guesses the origin and the holder of a blocked thread while the budget has no room to look.
// Without that, their time would stand still during a large pile-up and jump later.
//
// The guess comes from the other threads that are blocked on a lock of the same class.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_STAND_INS_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_STAND_INS_H_

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "jvm/probes/base/random.h"
#include "jvm/probes/waiting/timing/wait_slots.h"

namespace vmpulse::jvm {

// Only the poller may use this class. It must hold the mutex of each slot that it passes.
class StandIns {
 public:
  explicit StandIns(Random& random) : random_(random) {}

  static std::string_view GroupOf(const WaitSlot& slot) {
    // The class of an earlier wait may not be known yet.
    return slot.is_earlier ? std::string_view() : slot.wait.lock_class;
  }

  // Forgets the waits that Note has seen.
  void Clear() { groups_.clear(); }
  void Note(const WaitSlot& slot);

  // `labels` is empty if the sample was dropped.
  void RecordHolder(std::string_view group, std::string labels);

  // These return null if there is nothing to guess from.
  const Wait* Like(const WaitSlot& slot);
  [[nodiscard]] const std::string* HolderOf(const WaitSlot& slot) const;

 private:
  struct Group {
    Clock::time_point oldest_start = Clock::time_point::max();
    size_t known = 0;
    std::vector<Wait> sample;  // Of the waits whose origin is known.
  };
  struct Holder {
    Clock::time_point time;
    std::string labels;
  };

  Random& random_;
  std::map<std::string, Group, std::less<>> groups_;
  std::map<std::string, Holder, std::less<>> holders_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_STAND_INS_H_
