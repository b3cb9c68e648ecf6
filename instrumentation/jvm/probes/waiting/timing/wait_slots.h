// Where threads record the waits that they are in, so that the poller can see them.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_SLOTS_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_SLOTS_H_

#include <jvmti.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "jvm/jvmti/weak_reference.h"
#include "jvm/probes/waiting/timing/wait.h"

namespace vmpulse::jvm {

// What tells the agent that a wait begins and ends.
enum class Source : uint8_t { kMonitorEvents, kLockParks, kOtherParks, kMountEvents };
inline constexpr size_t kSources = 4;

struct WaitSlot {
  // The mutex guards the members of the first group. The poller never waits for it.
  std::mutex mutex;
  std::atomic<bool> is_open = false;
  Wait wait;
  Source source = Source::kMonitorEvents;
  WeakReference<jthread> thread;
  jlong thread_id = 0;  // The poller fills this in when it needs it.
  jint monitor_hash = 0;
  Clock::time_point start;
  Clock::time_point timed_until;  // The time up to here has been added.
  Clock::time_point next_check;   // When the poller makes sure that the thread still waits.
  // The poller has chosen this wait as a sample. Whoever reads its stack first adds this load.
  Load owed;
  bool is_sampled = false;  // Its origin is known only because it was chosen.
  bool is_earlier = false;  // The poller has opened the slot for another thread.
  Frame last_taker;         // From the last wait whose stack was read.
  // Whether the thread was idle when it was last blocked and its stack was read.
  std::atomic<bool> was_idle_while_blocked = false;

  // Only the slot's own thread uses these: what it last waited for while it was idle.
  WeakReference<> idle_blocker;
  int idle_rule_version = 0;

  WaitSlot* next = nullptr;  // It never changes once the slot is in the list.
};

// Slots are used again but never freed, so there are as many as ever waited at the same time.
// Thread-safe. A process has one object of this class.
class WaitSlots {
 public:
  WaitSlots();

  // Returns the slot of the calling platform thread, which keeps it until it ends.
  WaitSlot& OfThisThread();
  // Returns null if the thread has not had one yet.
  static WaitSlot* ExistingOfThisThread() { return own_slot; }

  // A virtual thread takes a slot for each wait.
  WaitSlot& Take();
  void Return(WaitSlot& slot);

  // Calls the function with each slot whose mutex is free, while it holds that mutex.
  template <typename Visit>
  void ForEach(bool only_open, Visit visit) {
    for (WaitSlot* slot = first_; slot != nullptr; slot = slot->next) {
      if (only_open && !slot->is_open.load(std::memory_order_relaxed)) continue;
      const std::unique_lock lock(slot->mutex, std::try_to_lock);
      if (lock && (slot->is_open || !only_open)) visit(*slot);
    }
  }

  // A wait counts only if its source has been on since it began. Otherwise its end may be missed.
  // Returns true if that changes anything.
  bool Switch(Source source, bool is_on);
  [[nodiscard]] Clock::time_point since(Source source) const {
    return since_[static_cast<size_t>(source)];
  }
  [[nodiscard]] bool IsOn(Source source) const { return since(source) != Clock::time_point::max(); }
  [[nodiscard]] bool IsCurrent(const WaitSlot& slot) const {
    return slot.start >= since(slot.source);
  }
  [[nodiscard]] Source SourceOfPark(WaitKind kind) const {
    return kind == WaitKind::kLock && IsOn(Source::kLockParks) ? Source::kLockParks
                                                               : Source::kOtherParks;
  }

 private:
  static inline constinit thread_local WaitSlot* own_slot = nullptr;
  static inline WaitSlots* instance = nullptr;

  pthread_key_t key_{};
  std::atomic<WaitSlot*> first_ = nullptr;
  std::mutex mutex_;
  std::vector<WaitSlot*> free_;
  std::array<std::atomic<Clock::time_point>, kSources> since_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_SLOTS_H_
