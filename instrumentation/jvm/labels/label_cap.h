// Gives the values of an unbounded label their own series, up to a limit.
#ifndef VMPULSE_JVM_LABELS_LABEL_CAP_H_
#define VMPULSE_JVM_LABELS_LABEL_CAP_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jvm/labels/admission.h"

namespace vmpulse::jvm {

// The largest limit that a cap can have.
inline constexpr size_t kMaxSeries = 1000;

// Each value that has its own series has a slot. While there is room, some of the others are
// candidates for a slot. A candidate's counts are held back for two polls, and then go to its new
// series or to the overflow series. Memory does not grow with the number of values.
//
// Thread-safe. A value that has a slot needs no lock, and the lock is never held during a call into
// the JVM.
class LabelCap {
 public:
  // Slot 0 is the overflow series.
  using Slot = uint16_t;

  // Where an event is counted: in a slot or, if that is 0, for the candidate with this key.
  struct Placement {
    Slot slot = 0;
    uint64_t key = 0;
  };

  // Adds an amount to one family's series.
  using Sink = std::function<void(Slot, double)>;

  LabelCap(size_t limit, const Admission& admission) : limit_(limit), admission_(admission) {}
  ~LabelCap();
  LabelCap(const LabelCap&) = delete;
  LabelCap& operator=(const LabelCap&) = delete;

  // Returns where an event with this value is counted.
  Placement Find(std::string_view value);

  // Acts as Find(ClassLabel(name)), but caches the result.
  Placement FindClass(std::string_view name);

  // Returns the slot of a gauge, which needs no waiting for polls. `family` is the sum of all
  // gauges.
  Slot FindLevel(std::string_view value, double level, double family);

  // Records the weight of an event, such as its seconds or bytes, and returns the placement. All
  // weights of one cap must have the same unit.
  Placement AddWeight(const Placement& placement, double weight = 1);

  // Registers one of at most two families of counters, before any event. Returns its number.
  size_t AddSink(Sink sink);
  // Holds an amount back for a value that had no slot, or else passes it to that family's sink.
  void Hold(const Placement& placement, size_t sink, double amount);

  // Returns the slot's value, or VMPULSE_OVERFLOW. The text stays valid as long as this object.
  [[nodiscard]] const char* Label(Slot slot) const;

  // Gives slots to the candidates that matter, and passes on the amounts that are due. After the
  // last poll, nothing is held back.
  void EndPoll(Seconds interval, bool is_last);

  // The limit must not exceed kMaxSeries. Values that have a series keep it, even if the limit
  // falls.
  void set_limit(size_t limit) { limit_ = limit; }

 private:
  struct Member {
    uint64_t key;
    std::string value;
  };
  using Amounts = std::array<double, 2>;  // By sink.
  struct Candidate {
    std::string value;
    Weight weight;
    Amounts in_this_poll{};
    Amounts in_last_poll{};
  };
  static constexpr size_t kIndexSize = 2048;
  static_assert(kIndexSize >= 2 * kMaxSeries);

  [[nodiscard]] Room room() const { return {size_, limit_}; }
  [[nodiscard]] Slot Lookup(uint64_t key) const;
  // The caller of these two must hold the lock.
  Slot Admit(uint64_t key, std::string_view value);
  std::vector<std::pair<Slot, Amounts>> Settle(Seconds interval, bool is_last);

  std::mutex mutex_;
  std::atomic<size_t> limit_;
  const Admission admission_;
  std::atomic<size_t> size_ = 0;
  std::array<std::atomic<Slot>, kIndexSize> index_{};
  // The cache of FindClass. An entry has the high bits of a name's hash, and the slot in the low
  // bits.
  std::array<std::atomic<uint64_t>, 256> aliases_{};
  std::array<const Member*, kMaxSeries + 1> members_{};
  std::vector<Sink> sinks_;
  std::unordered_map<uint64_t, Candidate> candidates_;
  std::atomic<double> weight_in_this_poll_ = 0;  // That of all values.
  Weight weight_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_LABEL_CAP_H_
