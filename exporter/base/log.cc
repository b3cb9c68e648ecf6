#include "base/log.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "base/printable.h"
#include "common/files.h"

namespace vmpulse {
namespace {

// How each level is spelled in a line, in the order of LogLevel.
constexpr std::array<std::string_view, 4> kLevelsInLines = {"debug", "info", "warning", "error"};

constexpr size_t kMaxQueuedBytes = size_t{1} << 20;
constexpr std::chrono::milliseconds kLongestSync(250);

std::atomic<LogLevel> lowest_level = LogLevel::kInfo;
std::atomic<LogFormat> line_format = LogFormat::kText;

std::string Timestamp() {
  const auto now = floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch().count() % 1000);
}

std::string LogLine(LogLevel level, std::string_view message) {
  const std::string_view name = kLevelsInLines.at(static_cast<size_t>(level));
  if (line_format != LogFormat::kJson) {
    return fmt::format("{} {}: {}\n", Timestamp(), name, Printable(message));
  }
  std::string line = fmt::format(R"({{"time":"{}","level":"{}","msg":")", Timestamp(), name);
  AppendEscaped(line, Printable(message));
  return line + "\"}\n";
}

// The lines that the log's thread has still to write. Thread-safe.
class LogQueue {
 public:
  void Add(std::string line) {
    if (bytes_ >= kMaxQueuedBytes) Sync();  // A burst is no reason to drop lines.
    const std::scoped_lock lock(mutex_);
    if (bytes_ >= kMaxQueuedBytes || dropped_ > 0) {
      ++dropped_;
    } else {
      Push(std::move(line));
    }
  }

  void Sync() {
    std::unique_lock lock(mutex_);
    if (!is_behind_) is_behind_ = !AwaitEmpty(lock, kLongestSync);
  }

  void Flush(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    AwaitEmpty(lock, timeout);
  }

  // It does not use stdio, because exit would wait for a stream that this thread has locked.
  [[noreturn]] void WriteForEver() {
    for (std::unique_lock lock(mutex_);;) {
      filled_.wait(lock, [this] { return !lines_.empty(); });
      const std::string& line = lines_.front();
      lock.unlock();
      WriteTo(STDERR_FILENO, line);
      lock.lock();
      bytes_ -= line.size();
      lines_.pop_front();
      if (lines_.empty()) OnEmpty();
    }
  }

 private:
  void Push(std::string line) {
    bytes_ += lines_.emplace_back(std::move(line)).size();
    filled_.notify_one();
  }

  bool AwaitEmpty(std::unique_lock<std::mutex>& lock, std::chrono::milliseconds timeout) {
    return emptied_.wait_for(lock, timeout, [this] { return lines_.empty(); });
  }

  void OnEmpty() {
    is_behind_ = false;
    emptied_.notify_all();
    if (dropped_ == 0) return;
    Push(LogLine(LogLevel::kError,
                 fmt::format("dropped {} lines of this log, because standard error was not read",
                             std::exchange(dropped_, 0))));
  }

  std::mutex mutex_;
  std::condition_variable filled_;
  std::condition_variable emptied_;
  std::deque<std::string> lines_;  // the first is being written
  std::atomic<size_t> bytes_ = 0;
  size_t dropped_ = 0;      // since the queue was last empty
  bool is_behind_ = false;  // a Sync has timed out since the queue was last empty
};

// It is null until the thread has started. It is never freed, because the thread never ends.
std::atomic<LogQueue*> log_queue = nullptr;

}  // namespace

void ConfigureLog(LogLevel level, LogFormat format) {
  lowest_level = level;
  line_format = format;
}

void Log(LogLevel level, std::string_view message) {
  if (level < lowest_level) return;
  std::string line = LogLine(level, message);
  if (LogQueue* queue = log_queue) return queue->Add(std::move(line));
  std::fputs(line.c_str(), stderr);  // one call, so that the lines of two threads do not mix
}

void StartLogThread() {
  auto queue = std::make_unique<LogQueue>();
  std::thread(&LogQueue::WriteForEver, queue.get()).detach();
  log_queue = queue.release();
}

void SyncLog() {
  if (LogQueue* queue = log_queue) queue->Sync();
}

void FlushLog(std::chrono::milliseconds timeout) {
  if (LogQueue* queue = log_queue) queue->Flush(timeout);
}

}  // namespace vmpulse
