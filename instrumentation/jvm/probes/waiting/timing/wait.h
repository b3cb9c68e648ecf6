// One wait, or a sample that stands for several.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_H_

#include <chrono>
#include <memory>
#include <string>

#include "jvm/labels/timed_families.h"
#include "jvm/probes/waiting/blame/origin.h"
#include "jvm/probes/waiting/threads/wait_kind.h"
#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

struct Wait {
  WaitKind kind = WaitKind::kPark;
  bool is_pinned = false;
  bool counts_only_as_pinned = false;    // Events time this wait for the other families.
  std::string lock_class;                // A signature or a name. It is empty while unknown.
  std::shared_ptr<const Origin> origin;  // It is null until the thread's stack has been read.
  SecondsSeries by_class;                // It saves looking up the class again, and may be empty.
};

// What waiting threads amount to over some ticks.
struct Load {
  Load& operator+=(const Load& other) {
    seconds += other.seconds;
    threads += other.threads;
    return *this;
  }
  Load operator*(double factor) const { return {seconds * factor, threads * factor}; }

  double seconds = 0;
  double threads = 0;  // Each thread adds 1 at each tick.
};

inline double ToSeconds(Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_H_
