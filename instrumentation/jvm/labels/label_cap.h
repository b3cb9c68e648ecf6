// Decides which values of an open-ended label get a series. docs/operators/agent.md gives the rules.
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

#include "jvm/options.h"

namespace vmpulse::jvm {

// Its memory is the same however many values there are: of those without a series it remembers only
// a few candidates. Thread-safe. Its lock is never held across a call into the JVM.
class LabelCap {
 public:
  // 0 is the overflow series.
  using Slot = uint16_t;

  struct Ticket {
    Slot slot = 0;
    uint16_t candidate = 0;
    uint64_t key = 0;
  };

  // The share of the slots that goes to whatever comes first, so that a small program is counted in
  // full. Libraries are few, and one that leaks need never be hot.
  static constexpr double kFreeForClasses = 0.25;
  static constexpr double kFreeForLibraries = 0.75;

  LabelCap(size_t limit, double free_share) : limit_(limit), free_share_(free_share) {}
  ~LabelCap();
  LabelCap(const LabelCap&) = delete;
  LabelCap& operator=(const LabelCap&) = delete;

  // Where an event with this value counts.
  Ticket Find(std::string_view value);

  // The same for the ClassLabel of this name, which is seldom worked out twice.
  Ticket FindClass(std::string_view name);

  // Says how much the event mattered, in any one unit, and returns its slot. Never waits.
  Slot Weigh(const Ticket& ticket, double weight = 1);

  // The value itself, or VMPULSE_OVERFLOW. It lasts as long as this object.
  [[nodiscard]] const char* Label(Slot slot) const;

  // Ends a round, and gives series to the candidates that have earned one.
  void Review(std::chrono::seconds uptime);

  // At most kMostSeries. Values that have a series keep it.
  void set_limit(size_t limit) { limit_ = limit; }

 private:
  struct Member {
    uint64_t key;
    std::string value;
  };
  struct Candidate {
    std::atomic<uint64_t> key;
    std::atomic<int> votes;  // its events, less those of the values that wanted its place
    std::atomic<double> weight;
    double hot_rounds = 0;
    std::string value;
  };
  static constexpr size_t kIndexSize = 2048;
  static constexpr size_t kCandidates = 256;
  static_assert(kIndexSize >= 2 * kMostSeries);

  [[nodiscard]] Slot Lookup(uint64_t key, std::string_view value) const;
  [[nodiscard]] double UsedShare() const {
    return static_cast<double>(size_) / static_cast<double>(limit_);
  }
  [[nodiscard]] bool HasFreeSlot() const { return UsedShare() < free_share_; }
  uint16_t Nominate(uint64_t key, std::string_view value);
  Slot Admit(uint64_t key, std::string_view value);  // needs the lock

  std::mutex mutex_;
  std::atomic<size_t> limit_;
  const double free_share_;
  std::atomic<size_t> size_ = 0;
  std::array<std::atomic<Slot>, kIndexSize> index_{};
  // The top of a class name's hash, with the slot of its label in the low bits.
  std::array<std::atomic<uint64_t>, 256> aliases_{};
  std::array<const Member*, kMostSeries + 1> members_{};
  std::array<Candidate, kCandidates> candidates_{};
  std::atomic<double> weight_ = 0;  // of all the events in this round
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_LABEL_CAP_H_
