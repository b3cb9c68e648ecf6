// Decides which values of an unbounded label get their own series. docs/operators/agent.md gives
// the rules.
#ifndef VMPULSE_JVM_LABELS_LABEL_CAP_H_
#define VMPULSE_JVM_LABELS_LABEL_CAP_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace vmpulse::jvm {

// The largest limit that a cap can have.
inline constexpr size_t kMaxSeries = 1000;

// Each value that has its own series has a slot, and all others share the overflow series. A few of
// those are tracked as candidates for a slot, so memory does not grow with the number of values.
// Time is divided into rounds, one for each poll.
//
// Thread-safe. The lock is never held during a call into the JVM.
class LabelCap {
 public:
  // Slot 0 is the overflow series.
  using Slot = uint16_t;

  // Where an event is counted: its slot and, if that is 0, the candidate that gets its weight.
  struct Placement {
    Slot slot = 0;
    uint16_t candidate = 0;
    uint64_t key = 0;
  };

  // The share of the slots that go to the first values seen, so that a small program is counted in
  // full. It is larger for libraries, because they are few, and one that leaks may never be hot.
  static constexpr double kFirstComeShareOfClasses = 0.25;
  static constexpr double kFirstComeShareOfLibraries = 0.75;

  // A value is never hot with less weight per second than `least_hot_rate`.
  LabelCap(size_t limit, double first_come_share, double least_hot_rate = 0)
      : limit_(limit), first_come_share_(first_come_share), least_hot_rate_(least_hot_rate) {}
  ~LabelCap();
  LabelCap(const LabelCap&) = delete;
  LabelCap& operator=(const LabelCap&) = delete;

  // Returns where an event with this value is counted.
  Placement Find(std::string_view value);

  // Acts as Find(ClassLabel(name)), but caches the result.
  Placement FindClass(std::string_view name);

  // Records the weight of an event, such as its seconds or bytes, and returns its slot. All weights
  // of one cap must have the same unit. This never blocks.
  Slot AddWeight(const Placement& placement, double weight = 1);

  // Returns the slot's value, or VMPULSE_OVERFLOW. The text stays valid as long as this object.
  [[nodiscard]] const char* Label(Slot slot) const;

  // Ends a round, and gives slots to the candidates that have been hot for long enough.
  void EndRound(std::chrono::duration<double> uptime);

  // The limit must not exceed kMaxSeries. Values that have a series keep it, even if the limit
  // falls.
  void set_limit(size_t limit) { limit_ = limit; }

 private:
  struct Member {
    uint64_t key;
    std::string value;
  };
  struct Candidate {
    std::atomic<uint64_t> key;
    // Its events, less the events of other values that competed for its entry.
    std::atomic<int> votes;
    std::atomic<double> weight;
    double hot_rounds = 0;
    std::string value;
  };
  static constexpr size_t kIndexSize = 2048;
  static constexpr size_t kCandidates = 256;
  static_assert(kIndexSize >= 2 * kMaxSeries);

  [[nodiscard]] Slot Lookup(uint64_t key, std::string_view value) const;
  [[nodiscard]] double UsedShare() const {
    return static_cast<double>(size_) / static_cast<double>(limit_);
  }
  [[nodiscard]] bool HasFirstComeSlot() const { return UsedShare() < first_come_share_; }
  uint16_t Nominate(uint64_t key, std::string_view value);
  Slot Admit(uint64_t key, std::string_view value);  // The caller must hold the lock.

  std::mutex mutex_;
  std::atomic<size_t> limit_;
  const double first_come_share_;
  const double least_hot_rate_;
  std::chrono::duration<double> round_start_{};
  std::atomic<size_t> size_ = 0;
  std::array<std::atomic<Slot>, kIndexSize> index_{};
  // The cache of FindClass. An entry has the high bits of a name's hash, and the slot in the low
  // bits.
  std::array<std::atomic<uint64_t>, 256> aliases_{};
  std::array<const Member*, kMaxSeries + 1> members_{};
  std::array<Candidate, kCandidates> candidates_{};
  std::atomic<double> weight_ = 0;  // The total weight of this round's events.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_LABEL_CAP_H_
