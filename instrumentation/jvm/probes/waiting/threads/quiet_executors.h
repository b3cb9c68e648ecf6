// Decides which executors the agent leaves alone for a while.
//
// Reading an executor's weak reference while a concurrent collector is marking keeps it alive for
// that cycle, with all its threads. Ten reads a second would do so for good. Only an executor whose
// threads are all quiet can be garbage, so one that stays that way is read far less often.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_QUIET_EXECUTORS_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_QUIET_EXECUTORS_H_

#include <jni.h>

#include <chrono>
#include <unordered_map>

#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

// An executor is known by the hash of its weak reference. Not thread-safe.
class QuietExecutors {
 public:
  static constexpr std::chrono::seconds kTimeBetweenReads{5};
  // A wait that ends unseen between two reads is then overstated by at most 5%.
  static constexpr std::chrono::seconds kTimeToBecomeQuiet = 20 * kTimeBetweenReads;

  [[nodiscard]] bool IsQuiet(jint executor) const {
    const auto found = entries_.find(executor);
    return found != entries_.end() && found->second.is_quiet;
  }

  // Returns its number of threads when it was last read, or 0.
  [[nodiscard]] jint LastSize(jint executor) const {
    const auto found = entries_.find(executor);
    return found == entries_.end() ? 0 : found->second.size;
  }

  void Record(jint executor, jint size, bool has_active_thread, Clock::time_point now) {
    const auto [found, is_new] = entries_.try_emplace(executor);
    Entry& entry = found->second;
    if (is_new || has_active_thread || size != entry.size) entry.last_change = now;
    entry.size = size;
    entry.last_read = now;
  }

  // Call this just before the quiet executors are read. It moves executors in and out of that
  // group only then, so that each is in exactly one group until the next read.
  void Regroup(Clock::time_point now) {
    std::erase_if(entries_, [now](const auto& item) {
      return now - item.second.last_read > kTimeToBecomeQuiet;
    });
    for (auto& [executor, entry] : entries_) {
      entry.is_quiet = now - entry.last_change >= kTimeToBecomeQuiet;
    }
  }

 private:
  struct Entry {
    jint size = 0;
    bool is_quiet = false;
    Clock::time_point last_change;
    Clock::time_point last_read;
  };

  std::unordered_map<jint, Entry> entries_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_QUIET_EXECUTORS_H_
