// Polls the MBeans on threads of its own, which the poller watches.
#ifndef VMPULSE_JVM_MBEANS_POLLING_COLLECTOR_H_
#define VMPULSE_JVM_MBEANS_POLLING_COLLECTOR_H_

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "jvm/jvmti/error.h"
#include "jvm/mbeans/beans/settings.h"
#include "jvm/mbeans/polling/bean_table.h"
#include "jvm/mbeans/polling/lane.h"
#include "jvm/mbeans/polling/rule_loader.h"

namespace vmpulse::jvm::mbeans {

// The quick lane's thread begins each poll, and waits for the next. Beans with slow getters are
// read in the slow lane, whose thread exists only during a round. It is thread-safe, and is never
// destroyed, because a thread may be in a getter for good.
class Collector {
 public:
  static constexpr std::chrono::milliseconds kTimeBetweenLooks{250};

  Collector(const Vm& vm, RuleLoader& loader) : vm_(vm), loader_(loader) {}

  // Sets or changes the settings, and makes a poll due. No thread starts before Look.
  void Start(const Settings& settings);
  // Removes the series, and lets the threads end.
  void Stop();
  // Lets the threads end, and leaves the series as they are.
  void NoteExit();

  // Publishes that the beans' series are missing, while polls cannot begin. Throws Error.
  void NoteWaiting();

  // Starts the threads that are needed, and replaces one that is stuck in a getter. Throws Error,
  // also if the last poll failed.
  void Look(Java& java);

 private:
  using Lock = std::unique_lock<std::timed_mutex>;

  // These run on the poller.
  void LookAt(Lane& lane, Java& java);
  void StartWorker(Lane& lane, Java& java);

  // These run on a lane's thread, and release the lock whenever they run Java code. If that thread
  // has been replaced meanwhile, they return without changing the lane.
  void Work(JNIEnv* env, Lane& lane, uint64_t worker);
  bool AwaitPoll(Lock& lock, uint64_t worker);
  void BeginPoll(Lock& lock, JNIEnv* env, uint64_t worker);
  void ReadRound(Lock& lock, JNIEnv* env, Lane& lane, uint64_t worker);
  void EndPoll();

  void Publish();
  [[nodiscard]] OwnSeries Report(bool has_failed) const;
  void Dismiss();
  void Reset(Lane& lane);
  void ThrowLastError();

  const Vm& vm_;
  RuleLoader& loader_;

  std::timed_mutex mutex_;  // It guards all that follows.
  std::condition_variable_any wake_;
  std::optional<Settings> settings_;  // It is unset while the probe is off.
  std::shared_ptr<Directory> directory_;
  BeanTable table_;
  ReadingsFile file_;
  Lane quick_;
  Lane slow_;
  uint64_t last_worker_ = 0;
  Clock::time_point next_start_;  // Of a thread, at the earliest.

  Clock::time_point next_poll_;
  bool is_polling_ = false;
  bool is_stalled_ = false;     // The poll makes no progress, and no other thread can take it over.
  std::optional<Error> error_;  // For Look to throw.

  Clock::duration last_duration_{};
  std::optional<std::chrono::system_clock::time_point> last_end_;
  size_t timeouts_ = 0;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_POLLING_COLLECTOR_H_
