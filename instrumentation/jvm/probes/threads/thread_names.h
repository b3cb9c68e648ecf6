// Decides which pool each thread belongs to.
#ifndef VMPULSE_JVM_PROBES_THREADS_THREAD_NAMES_H_
#define VMPULSE_JVM_PROBES_THREADS_THREAD_NAMES_H_

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <unordered_map>

#include "jvm/hotspot/java_threads.h"
#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

struct KnownThread {
  jlong java_id = 0;           // It is 0 for a native thread, and for those that JVMTI hides.
  std::string pool;            // It is empty until the thread has been named.
  Clock::duration cpu_time{};  // This much has been counted.
  size_t name_hash = 0;        // That of the last name which gave this pool.
  size_t new_pool_hash = 0;    // That of another pool, if the last name that was read gave one.
  bool is_name_due = true;
};

using KnownThreads = std::unordered_map<pid_t, KnownThread>;

// The methods throw Error. Any thread may call PoolOf, once Start has returned.
class ThreadNames {
 public:
  explicit ThreadNames(const JavaThreads& java_threads) : java_threads_(java_threads) {}

  void Start(Java& java);

  std::string PoolOf(Java& java, jthread thread) const;

  // Gives a pool to the threads that have none. It reads the names that are due again, and a few of
  // the others. A thread changes its pool only once two calls in a row have found the new one,
  // because some applications name a thread after each request that it serves.
  void Refresh(Java& java, KnownThreads& threads);

 private:
  std::string NameOf(Java& java, jthread thread) const;
  void FindJavaIds(Java& java, KnownThreads& threads) const;

  const JavaThreads& java_threads_;
  jfieldID name_ = nullptr;
  unsigned turn_ = 0;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_THREADS_THREAD_NAMES_H_
