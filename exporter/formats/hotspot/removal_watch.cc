#include "formats/hotspot/removal_watch.h"

#include <fmt/format.h>
#include <sys/inotify.h>

#include <map>
#include <mutex>

#include "common/unique_fd.h"
#include "procfs/process.h"

namespace vmpulse::hotspot {
namespace {

enum class History { kWriterHasIt, kWriterGone, kRemovedAfterwards };

// The process has one inotify instance, because by default a user may have only 128.
struct Queue {
  std::mutex mutex;
  UniqueFd fd{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::map<int, History> histories;

  // A file's events carry no name. Removing it changes an attribute, its link count.
  void Drain() {
    inotify_event event{};
    // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the descriptor does not block.
    while (read(fd.get(), &event, sizeof event) == sizeof event) {
      const auto found = histories.find(event.wd);
      if (found == histories.end()) continue;
      History& history = found->second;
      if ((event.mask & IN_CLOSE_WRITE) != 0) history = History::kWriterGone;
      if ((event.mask & IN_ATTRIB) != 0 && history == History::kWriterGone) {
        history = History::kRemovedAfterwards;
      }
    }
  }
};

Queue& TheQueue() {
  static Queue queue;
  return queue;
}

}  // namespace

RemovalWatch::RemovalWatch(int fd) {
  Queue& queue = TheQueue();
  const std::scoped_lock lock(queue.mutex);
  queue.Drain();
  const std::string path = Process::Self().Path(fmt::format("fd/{}", fd));
  watch_ = inotify_add_watch(queue.fd.get(), path.c_str(), IN_CLOSE_WRITE | IN_ATTRIB);
  if (watch_ >= 0) queue.histories[watch_] = History::kWriterHasIt;
}

RemovalWatch::~RemovalWatch() {
  Queue& queue = TheQueue();
  const std::scoped_lock lock(queue.mutex);
  if (queue.histories.erase(watch_) > 0) inotify_rm_watch(queue.fd.get(), watch_);
}

bool RemovalWatch::OutlivedItsWriter() const {
  Queue& queue = TheQueue();
  const std::scoped_lock lock(queue.mutex);
  queue.Drain();
  const auto found = queue.histories.find(watch_);
  return found != queue.histories.end() && found->second == History::kRemovedAfterwards;
}

}  // namespace vmpulse::hotspot
