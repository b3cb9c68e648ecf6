// Estimates waits without events, by looking at the state of threads. That is how the agent times
// the waits of virtual threads, and all waits for monitors once there are virtual threads.
//
// Each look gives a tally of the threads that wait. It is added at every tick until the next look.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_CENSUS_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_CENSUS_H_

#include <compare>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jvm/jvmti/weak_reference.h"
#include "jvm/probes/waiting/blame/holder_finder.h"
#include "jvm/probes/waiting/timing/ledger.h"

namespace vmpulse::jvm {

// Only the poller may use this class, once virtual threads are in use. Its methods throw Error.
class Census {
 public:
  Census(Context& context, Ledger& ledger, const Origins& origins, Inspector& inspector,
         HolderFinder& holders)
      : vm_(context.vm),
        ledger_(ledger),
        origins_(origins),
        inspector_(inspector),
        holders_(holders) {}

  // Where events time a kind of wait, the census leaves it out.
  struct Coverage {
    bool has_monitor_events;
    bool has_mount_events;
  };

  void AddTime(Clock::time_point now, Clock::duration gap);
  void Look(Java& java, Clock::time_point now, const Coverage& coverage);

  // Returns nothing before the first look.
  [[nodiscard]] std::optional<double> live_threads() const {
    if (active_.time == Clock::time_point()) return std::nullopt;
    return active_.live_threads + quiet_.live_threads;
  }

 private:
  struct Member {
    jthread thread;
    ThreadState state;
    double weight;
  };
  // Waits that are alike form a group, so that a few of one kind are not lost among many of
  // another.
  struct GroupKey {
    WaitKind kind;
    bool is_pinned;
    bool is_virtual;
    bool counts_only_as_pinned;
    std::string blocker_class;
    auto operator<=>(const GroupKey&) const = default;
  };
  using Groups = std::map<GroupKey, std::vector<Member>>;

  // A wait is counted when a later look finds that it has ended.
  struct Followed {
    WeakReference<jthread> thread;
    Wait wait;
    double weight = 0;
  };
  struct Tally {
    Clock::time_point time;
    double live_threads = 0;
    std::vector<std::pair<Wait, double>> waits;           // Each with its number of threads.
    std::vector<std::pair<std::string, double>> holders;  // Likewise.
    std::deque<Followed> followed;
  };
  struct Recent {
    Clock::time_point time;
    Wait wait;
  };

  // Returns true if it keeps the member's references.
  bool Add(JNIEnv* env, Groups& groups, const Member& member, bool is_virtual,
           const Coverage& coverage) const;
  void Fill(Java& java, Tally& tally, const Groups& groups, Clock::time_point now);
  void AddGroup(Java& java, Tally& tally, const GroupKey& key, const std::vector<Member>& members,
                double scale);
  const Member& Choose(const std::vector<Member>& members, double total);
  // Returns nothing if the member has stopped waiting.
  std::optional<Wait> Examine(Java& java, const GroupKey& key, const Member& member);
  std::optional<std::string> FindHolder(Java& java, jthread waiter, const Wait& wait);
  void CountEnded(Java& java, Tally& tally);

  const Vm& vm_;
  Ledger& ledger_;
  const Origins& origins_;
  Inspector& inspector_;
  HolderFinder& holders_;
  // During a look, the threads that could hold a monitor. Those on a carrier are the likeliest.
  std::vector<jthread> mounted_;
  std::vector<jthread> others_;
  Tally active_;
  Tally quiet_;
  std::map<GroupKey, Recent> recent_;  // The last wait that was examined in each group.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_CENSUS_H_
