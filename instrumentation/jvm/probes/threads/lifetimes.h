// Records the starts and ends of Java threads, so that their CPU time between two polls is not
// lost.
#ifndef VMPULSE_JVM_PROBES_THREADS_LIFETIMES_H_
#define VMPULSE_JVM_PROBES_THREADS_LIFETIMES_H_

#include <jni.h>
#include <pthread.h>
#include <sys/types.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

// Thread-safe. Memory does not grow with the number of threads that come and go.
class Lifetimes {
 public:
  struct Birth {
    jlong java_id = 0;
    std::string pool;
    Clock::duration cpu_time{};  // A native thread may have run long before it attached itself.
  };
  struct Changes {
    std::unordered_map<pid_t, Birth> started;              // These are still alive.
    std::unordered_map<pid_t, Clock::duration> ended;      // Their final CPU times.
    std::map<std::string, Clock::duration> came_and_went;  // Their CPU time, by pool.
  };

  // It must have returned before a thread is recorded. Throws Error.
  void Start();

  // Records that the calling thread has started. Its end is then recorded too.
  void RecordStart(jlong java_id, std::string pool);

  // Returns what has happened since the last call.
  Changes Take();

 private:
  void RecordEnd();

  std::optional<pthread_key_t> key_;
  std::mutex mutex_;
  Changes changes_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_THREADS_LIFETIMES_H_
