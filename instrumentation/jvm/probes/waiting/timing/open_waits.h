// Adds the time of the waits that are open at a tick, and samples their stacks and their holders.
//
// A wait whose stack is not known adds its time to a stratum. A few of the stratum's waits are then
// chosen at random, and share all its time. If the budget has no room, the time goes to a
// stand-in, or else waits for a later choice.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_OPEN_WAITS_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_OPEN_WAITS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "jvm/probes/waiting/blame/holder_finder.h"
#include "jvm/probes/waiting/timing/ledger.h"
#include "jvm/probes/waiting/timing/stand_ins.h"
#include "jvm/probes/waiting/timing/wait_slots.h"

namespace vmpulse::jvm {

// Only the poller may use this class. Its methods throw Error.
class OpenWaits {
 public:
  OpenWaits(Context& context, WaitSlots& slots, Ledger& ledger, const Origins& origins,
            Inspector& inspector, HolderFinder& holders)
      : vm_(context.vm),
        walks_(context.walks),
        slots_(slots),
        ledger_(ledger),
        origins_(origins),
        inspector_(inspector),
        holders_(holders) {}

  // `gap` is the time since the last tick. `will_sample` says whether a call of Sample follows.
  void AddTime(Java& java, Clock::time_point now, Clock::duration gap, bool will_sample);

  // Samples the waits that the last AddTime has seen.
  void Sample(Java& java);

  // Whether no blocked thread's time is waiting for a sample.
  [[nodiscard]] bool is_complete() const {
    return strata_[kShortBlocked].load.threads == 0 && strata_[kLongBlocked].load.threads == 0;
  }

 private:
  // One wait in a slot, which may have another by the time it is used.
  struct Member {
    WaitSlot* slot = nullptr;
    Clock::time_point start;
  };
  struct Stratum {
    void Add(WaitSlot& slot, const Load& more) {
      members.push_back({&slot, slot.start});
      load += more;
    }
    std::vector<Member> members;
    Load load;
  };
  enum : uint8_t { kShortBlocked, kShortOther, kLongBlocked, kLongOther, kHolders, kStrata };

  void AddTimeOf(WaitSlot& slot, Clock::time_point now, Clock::duration gap);
  void AddToHolder(WaitSlot& slot, const Load& sample);
  bool HasMissedItsEnd(Java& java, WaitSlot& slot, Clock::time_point now);
  // Leaves at most `count` members in the stratum, and returns the load of each.
  Load Choose(Stratum& stratum, size_t count);
  void ReadStacks(Java& java, const std::vector<Member>& members);
  void SampleHolders(Java& java, double seconds_each);
  // Returns a lock of the slot's mutex if the wait is still open, and otherwise an empty one.
  static std::unique_lock<std::mutex> LockIfOpen(const Member& member);

  const Vm& vm_;
  StackWalks& walks_;
  WaitSlots& slots_;
  Ledger& ledger_;
  const Origins& origins_;
  Inspector& inspector_;
  HolderFinder& holders_;
  StandIns stand_ins_{inspector_.random};
  std::array<Stratum, kStrata> strata_;
  std::vector<Member> overdue_;  // Long waits that were chosen while they were still short.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_OPEN_WAITS_H_
