#include "discovery/watchdog.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

namespace vmpulse {
namespace {

// The watchdog looks at the job's thread at this interval, and counts the samples in which it
// waits. Time on a clock would also count the parsing of a large file, and an exporter that gets no
// CPU.
constexpr std::chrono::milliseconds kSampleInterval(100);

// A path is hung after this many samples. Later paths of one Run get fewer, so that even
// kMaxHungPaths of them fit in the 10 s that Prometheus gives a scrape.
constexpr int kSamplesOfFirstPath = 10;
constexpr int kSamplesOfLaterPath = 2;

// This catches a mount on which every call returns, but slowly.
constexpr int kSamplesOfGroup = 30;

constexpr ptrdiff_t kMaxHungPaths = 32;  // each keeps a thread
constexpr ptrdiff_t kMaxHungPathsOfGroup = 3;

// Unwinds a thread that was left behind. No handler of errors may catch it, so it is no
// std::exception.
struct LeftBehind {};

// A command that waits for a signal, such as SIGINT, must not lose it to this thread.
void BlockOutsideSignals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

bool IsReady(const std::future<void>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// Whether a thread of this process neither runs nor is ready to run.
bool IsWaiting(pid_t thread) {
  const auto stat = Process::Self().Read(fmt::format("task/{}/stat", thread));
  return stat && stat->find(") R ") == std::string::npos;
}

// The samples in which one thread was waiting.
class Waits {
 public:
  explicit Waits(int samples_of_path) : samples_of_path_(samples_of_path) {}

  // Counts a sample, and returns whether the access has now waited too long.
  bool Add(const Access& access) {
    const bool has_group = access.group.kind != PathGroup::Kind::kNone;
    return ++by_path_[std::string(access.path)] >= samples_of_path_ ||
           (has_group && ++by_group_[access.group] >= kSamplesOfGroup);
  }

 private:
  int samples_of_path_;
  std::map<std::string, int> by_path_;
  std::map<PathGroup, int> by_group_;
};

}  // namespace

// A thread that runs jobs until it is dismissed. It may use `watchdog` only between accesses.
struct Watchdog::Worker {
  void RunJobs() {
    BlockOutsideSignals();
    thread = gettid();
    worker_of_thread_ = this;
    for (std::unique_lock lock(mutex);; lock.lock()) {
      changed.wait(lock, [this] { return is_dismissed || next_job.valid(); });
      if (is_dismissed) return;
      job = std::exchange(next_job, {});
      lock.unlock();
      job();
    }
  }

  // Applies a change to the members that `mutex` guards, and wakes the thread.
  void Tell(const std::function<void()>& change) {
    std::unique_lock lock(mutex);
    change();
    lock.unlock();
    changed.notify_one();
  }

  Watchdog* watchdog = nullptr;
  std::atomic<pid_t> thread = 0;
  // It is kept until the next one, so the thread frees nothing after its caller has gone on.
  std::packaged_task<void()> job;

  std::mutex mutex;  // guards the members below
  std::condition_variable changed;
  std::packaged_task<void()> next_job;
  const Access* access = nullptr;  // the one in progress
  bool is_dismissed = false;
};

thread_local Watchdog::Worker* Watchdog::worker_of_thread_ = nullptr;

Watchdog::~Watchdog() {
  if (!thread_.joinable()) return;
  worker_->Tell([this] { worker_->is_dismissed = true; });
  thread_.join();
}

std::vector<PathError> Watchdog::Run(const std::function<void()>& job) {
  std::erase_if(hung_, [](const HungPath& hung) { return IsReady(hung.job_ended); });
  skipped_.clear();
  for (bool is_first = true; !RunOnce(job, is_first);) is_first = false;

  std::vector<PathError> errors;
  errors.reserve(skipped_.size());
  for (const auto& [path, source] : skipped_) {
    const char* cause =
        source == &kProcSource ? "the process does not answer" : "its file system does not answer";
    errors.push_back({source, path, {ErrorKind::kTimeout, cause}});
  }
  return errors;
}

bool Watchdog::StartWorker() try {
  worker_ = std::make_shared<Worker>();
  worker_->watchdog = this;
  thread_ = std::thread(&Worker::RunJobs, worker_);
  return true;
} catch (const std::system_error&) {
  return false;
}

// Returns false if the job's thread was left behind.
bool Watchdog::RunOnce(const std::function<void()>& job, bool is_first) {
  if (!thread_.joinable() && !StartWorker()) {
    job();  // A limit on threads costs the protection, and not the scrape.
    return true;
  }
  std::packaged_task<void()> task([&job] {
    try {
      job();
    } catch (const LeftBehind&) {
      return;
    }
  });
  std::future<void> ended = task.get_future();
  worker_->Tell([&] { worker_->next_job = std::move(task); });
  if (!AwaitJob(ended, is_first)) return false;
  ended.get();
  return true;
}

// Returns false if it has left the thread behind, and taken `ended`.
bool Watchdog::AwaitJob(std::future<void>& ended, bool is_first) {
  Waits waits(is_first ? kSamplesOfFirstPath : kSamplesOfLaterPath);
  while (ended.wait_for(kSampleInterval) != std::future_status::ready) {
    try {
      if (!IsWaiting(worker_->thread)) continue;
      const std::scoped_lock lock(worker_->mutex);
      const Access* access = worker_->access;
      if (access == nullptr || !waits.Add(*access) || !HasRoomForThread()) continue;
      skipped_.emplace(access->path, access->source);
      hung_.reserve(hung_.size() + 1);
      hung_.push_back({std::string(access->path), access->group, std::move(ended)});
      worker_->is_dismissed = true;
      thread_.detach();
      return false;
    } catch (const std::bad_alloc&) {
      continue;  // The job still uses its caller's objects, so only this sample may be lost.
    }
  }
  return true;
}

bool Watchdog::MustSkip(const Access& access) const {
  return std::ranges::count(hung_, access.path, &HungPath::path) > 0 ||
         (access.group.kind != PathGroup::Kind::kNone &&
          std::ranges::count(hung_, access.group, &HungPath::group) >= kMaxHungPathsOfGroup);
}

bool Watchdog::HasRoomForThread() const {
  const auto has_thread = [](const HungPath& hung) { return !IsReady(hung.job_ended); };
  return std::ranges::count_if(hung_, has_thread) < kMaxHungPaths;
}

bool TryAccess(const Access& access, const std::function<void()>& calls) {
  const Watchdog::Worker* worker = Watchdog::worker_of_thread_;
  if (worker != nullptr && worker->watchdog->MustSkip(access)) {
    worker->watchdog->skipped_.emplace(access.path, access.source);
    return false;
  }
  ForceAccess(access, calls);
  return true;
}

void ForceAccess(const Access& access, const std::function<void()>& calls) {
  Watchdog::Worker* const worker = std::exchange(Watchdog::worker_of_thread_, nullptr);
  if (worker == nullptr) return calls();
  const auto announce = [worker](const Access* current) {
    const std::scoped_lock lock(worker->mutex);
    if (worker->is_dismissed) throw LeftBehind();
    worker->access = current;
  };
  announce(&access);
  std::exception_ptr error;
  try {
    calls();
  } catch (...) {
    error = std::current_exception();
  }
  announce(nullptr);
  Watchdog::worker_of_thread_ = worker;
  if (error) std::rethrow_exception(error);
}

bool TryProcReads(const Process& process, std::string_view entry,
                  const std::function<void()>& reads, PathGroup group) {
  const uint64_t errors_before = Process::ErrorCount();
  return TryAccess({&kProcSource, process.Path(entry), group}, reads) &&
         Process::ErrorCount() == errors_before;
}

}  // namespace vmpulse
