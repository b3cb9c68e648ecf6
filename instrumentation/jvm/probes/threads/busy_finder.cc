#include "jvm/probes/threads/busy_finder.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "jvm/probes/threads/tasks.h"

namespace vmpulse::jvm {
namespace {

// It spans several periods of a CPU limit.
constexpr auto kShortestWindow = std::chrono::milliseconds(500);
constexpr double kBusyShare = 0.5;
// A thread that gets less of a core is never busy, however long it waits for one.
constexpr double kLeastShareOnCore = 0.01;
// Only for so many threads is the time in the run queue read, which takes a file for each.
constexpr size_t kMaxSuspects = 64;

}  // namespace

std::optional<std::set<pid_t>> BusyFinder::Look(const TaskTable& table) {
  const Seconds window = table.updated_at() - looked_at_;
  if (window < kShortestWindow) return std::nullopt;
  looked_at_ = table.updated_at();

  std::erase_if(times_, [&](const auto& entry) { return !table.threads().contains(entry.first); });
  const pid_t own_id = Task::OwnId();
  std::vector<std::pair<Clock::duration, pid_t>> suspects;
  for (const auto& [id, thread] : table.threads()) {
    if (thread.java_id == 0 || id == own_id) continue;
    // A new thread has used all its time within the window. The first window has no start.
    Times& times = times_[id];
    const Clock::duration on_core = thread.cpu_time - std::exchange(times.on_core, thread.cpu_time);
    if (has_looked_ && on_core >= window * kLeastShareOnCore) {
      suspects.emplace_back(on_core, id);
    } else {
      times.in_run_queue.reset();
    }
  }
  has_looked_ = true;
  std::ranges::sort(suspects, std::greater());

  std::set<pid_t> busy;
  size_t rank = 0;
  for (const auto& [on_core, id] : suspects) {
    const auto before = std::exchange(times_[id].in_run_queue, std::nullopt);
    if (++rank > kMaxSuspects) continue;
    const auto now = times_[id].in_run_queue = Task(id).TimeInRunQueue();
    const Clock::duration queued = before && now ? *now - *before : Clock::duration();
    // Where the kernel does not keep that time, the thread's state now has to do.
    if (on_core + queued >= window * kBusyShare || (!now && Task(id).IsRunnable())) busy.insert(id);
  }
  return busy;
}

}  // namespace vmpulse::jvm
