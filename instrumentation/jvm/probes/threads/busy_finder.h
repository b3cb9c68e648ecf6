// Tells which Java threads are busy: they run, or wait for a core, for most of the time.
#ifndef VMPULSE_JVM_PROBES_THREADS_BUSY_FINDER_H_
#define VMPULSE_JVM_PROBES_THREADS_BUSY_FINDER_H_

#include <sys/types.h>

#include <optional>
#include <set>
#include <unordered_map>

#include "jvm/probes/threads/task_table.h"

namespace vmpulse::jvm {

// Not thread-safe.
class BusyFinder {
 public:
  // Returns the threads that were busy since the last look, other than the calling one. Returns
  // nothing if the table's last update is too close to that look to tell.
  std::optional<std::set<pid_t>> Look(const TaskTable& table);

 private:
  struct Times {
    Clock::duration on_core{};
    std::optional<Clock::duration> in_run_queue;
  };

  std::unordered_map<pid_t, Times> times_;
  Clock::time_point looked_at_;
  bool has_looked_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_THREADS_BUSY_FINDER_H_
