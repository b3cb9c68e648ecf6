// Finds the frame that holds a lock, in the stack of the lock's owner.
#ifndef VMPULSE_JVM_PROBES_WAITING_BLAME_HOLDING_FRAMES_H_
#define VMPULSE_JVM_PROBES_WAITING_BLAME_HOLDING_FRAMES_H_

#include <jvmti.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jvm/probes/waiting/blame/lock_regions.h"
#include "jvm/stacks/stack.h"

namespace vmpulse::jvm {

// Only the poller may use this class. Its methods throw Error.
class HoldingFrames {
 public:
  // The lock, as its waiter sees it.
  struct Wanted {
    bool is_monitor;
    std::string_view class_name;  // Its signature or its name.
    const Frame& taker;           // The waiter's frame that tries to take it, or an empty one.
  };

  struct Found {
    size_t depth;
    bool is_likely;  // The frame's lock looks like the wanted one, and is not just any lock.
    // Another frame fits as well, and the waiter's stack, which could decide, is not known.
    bool is_ambiguous = false;
  };

  explicit HoldingFrames(const Vm& vm) : vm_(vm) {}

  // Returns nothing if no frame holds a lock of that kind.
  std::optional<Found> Find(JNIEnv* env, Stack& stack, const Wanted& wanted);

 private:
  struct Locking {
    const char* own_monitor = nullptr;  // The name of a synchronized method's monitor.
    std::vector<LockRegion> regions;
  };

  const Locking& LockingOf(JNIEnv* env, jmethodID method, bool of_monitors);
  [[nodiscard]] Locking Analyse(JNIEnv* env, jmethodID method, bool of_monitors) const;
  // Returns what the taker calls the lock, which may be empty.
  std::string NameOfWanted(JNIEnv* env, const Wanted& wanted);
  // Returns the names of the locks that the frame holds.
  std::vector<std::string> HeldBy(JNIEnv* env, const Frame& frame, bool is_top, bool of_monitors);

  const Vm& vm_;
  std::map<std::pair<jmethodID, bool>, Locking> cache_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_BLAME_HOLDING_FRAMES_H_
