// What the kernel says about this process's threads, which it calls tasks.
#ifndef VMPULSE_JVM_PROBES_THREADS_TASKS_H_
#define VMPULSE_JVM_PROBES_THREADS_TASKS_H_

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

// A method returns an empty value if the task has ended, or if /proc does not tell.
class Task {
 public:
  explicit Task(pid_t id) : id_(id) {}

  static pid_t OwnId();
  static std::vector<pid_t> AllIds();
  // This is much quicker than AllIds.
  static std::optional<size_t> Count();
  // That includes the tasks that have ended.
  static Clock::duration CpuTimeOfAll();

  [[nodiscard]] std::optional<Clock::duration> CpuTime() const;
  // The time for which it has waited for a core, or was held back by a CPU limit.
  [[nodiscard]] std::optional<Clock::duration> TimeInRunQueue() const;
  [[nodiscard]] bool IsRunnable() const;
  // The kernel keeps 15 bytes of a name. This completes the names of HotSpot's own threads.
  [[nodiscard]] std::optional<std::string> Name() const;

 private:
  [[nodiscard]] std::string Read(const char* entry) const;

  pid_t id_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_THREADS_TASKS_H_
