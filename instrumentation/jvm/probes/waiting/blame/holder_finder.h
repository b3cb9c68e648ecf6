// Names the method that holds the monitor or lock on which a thread is blocked.
#ifndef VMPULSE_JVM_PROBES_WAITING_BLAME_HOLDER_FINDER_H_
#define VMPULSE_JVM_PROBES_WAITING_BLAME_HOLDER_FINDER_H_

#include <jvmti.h>

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "jvm/jvmti/weak_reference.h"
#include "jvm/probes/waiting/blame/holding_frames.h"
#include "jvm/probes/waiting/blame/origin.h"
#include "jvm/probes/waiting/threads/inspector.h"

namespace vmpulse::jvm {

// Only the poller may use this class. Its methods throw Error.
class HolderFinder {
 public:
  HolderFinder(const Vm& vm, Inspector& inspector, const Places& places, const Origins& origins)
      : vm_(vm), inspector_(inspector), places_(places), origins_(origins), frames_(vm) {}

  void Start() const;

  // Returns the holder's labels, from JoinLabels. Returns nothing if the waiter is no longer
  // blocked, if the lock has no owner that can be found, or if the owner has just released it.
  std::optional<std::string> Find(Java& java, jthread waiter, const Frame& taker);

  // The JVM does not name a monitor's owner if the waiter is virtual, or the owner is unmounted.
  // This looks for a thread whose stack holds a monitor like the one that the waiter wants. It
  // tries those that it has found before, and then the first few of the candidates. If they are in
  // different methods, they hold different objects, and none is named.
  std::optional<std::string> Search(Java& java, const HoldingFrames::Wanted& wanted,
                                    std::span<const jthread> candidates);

 private:
  struct Ownership {
    jthread owner = nullptr;
    bool is_monitor = false;
    std::string lock_class;
  };
  // The last result for an owner. It holds for as long as that thread has not run.
  struct Remembered {
    jlong cpu_time = 0;
    std::string lock_class;
    jmethodID taker = nullptr;
    std::string labels;
  };

  Ownership OwnershipOf(Java& java, jthread waiter, std::optional<ThreadsById>& threads);
  [[nodiscard]] std::string WithoutHoldingFrame(Stack& stack) const;

  const Vm& vm_;
  Inspector& inspector_;
  const Places& places_;
  const Origins& origins_;
  HoldingFrames frames_;
  std::array<WeakReference<jthread>, 4> found_by_search_;
  size_t next_found_ = 0;
  std::map<jlong, Remembered> remembered_;  // By the owner's id.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_BLAME_HOLDER_FINDER_H_
