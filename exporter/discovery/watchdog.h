// Keeps a hung mount or a stuck process from stopping a search of all the others.
#ifndef VMPULSE_DISCOVERY_WATCHDOG_H_
#define VMPULSE_DISCOVERY_WATCHDOG_H_

#include <compare>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "formats/read_error.h"
#include "model/source.h"
#include "procfs/process.h"

namespace vmpulse {

// Paths that are likely to hang together. Once a few of them are hung, the rest are not tried.
struct PathGroup {
  enum class Kind { kNone, kDevice, kFoldersOfContainer, kProcessesOfContainer, kControlGroups };

  Kind kind = Kind::kNone;
  uint64_t id = 0;  // the device, or the container's mount namespace

  auto operator<=>(const PathGroup&) const = default;
};

// What some system calls are about to touch.
struct Access {
  const Source* source;
  std::string_view path;
  PathGroup group;
};

// A system call that waits for a mount or for another process cannot be cancelled. So a job runs on
// a thread of its own, and wraps such calls in TryAccess. If an access waits too long, its path is
// hung: the thread is left to wait, and the job starts again on a new thread, which skips that
// path. When the old thread wakes, it unwinds and ends, and the next Run tries the path again.
//
// So the job's shared state must be consistent at the start of each access. During the access and
// while it unwinds, the job may touch only what its own stack keeps alive. Not thread-safe.
class Watchdog {
 public:
  Watchdog() = default;
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  // Returns once `job` has run to its end, with an error for each path that it had to skip. Passes
  // on the job's exceptions. At the limit on hung paths, it waits for an access however long.
  std::vector<PathError> Run(const std::function<void()>& job);

 private:
  friend bool TryAccess(const Access& access, const std::function<void()>& calls);
  friend void ForceAccess(const Access& access, const std::function<void()>& calls);

  struct Worker;
  struct HungPath {
    std::string path;
    PathGroup group;
    std::future<void> job_ended;
  };

  bool StartWorker();
  bool RunOnce(const std::function<void()>& job, bool is_first);
  bool AwaitJob(std::future<void>& ended, bool is_first);
  [[nodiscard]] bool MustSkip(const Access& access) const;
  [[nodiscard]] bool HasRoomForThread() const;

  static thread_local Worker* worker_of_thread_;  // null in an access, and outside a job

  // The thread is kept between jobs, because starting one costs as much as a small scrape.
  std::shared_ptr<Worker> worker_;
  std::thread thread_;
  std::vector<HungPath> hung_;
  std::set<std::pair<std::string, const Source*>> skipped_;  // in this Run
};

// Runs `calls` and returns true, or returns false at once if the path or its group is hung. Outside
// a Watchdog's job, or inside another access, it only runs them.
bool TryAccess(const Access& access, const std::function<void()>& calls);

// Is like TryAccess for calls that cannot be skipped, such as closing a file.
void ForceAccess(const Access& access, const std::function<void()>& calls);

// Is like TryAccess for /proc/PID/`entry`, but also returns false if a read of /proc had an error.
// The entry "" stands for all those that do not take the process's memory lock.
bool TryProcReads(const Process& process, std::string_view entry,
                  const std::function<void()>& reads, PathGroup group = {});

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_WATCHDOG_H_
