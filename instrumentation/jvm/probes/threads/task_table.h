// All threads of the process, with their pools and their CPU time. Several probes share it.
#ifndef VMPULSE_JVM_PROBES_THREADS_TASK_TABLE_H_
#define VMPULSE_JVM_PROBES_THREADS_TASK_TABLE_H_

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "jvm/hotspot/java_threads.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/threads/lifetimes.h"
#include "jvm/probes/threads/thread_names.h"

namespace vmpulse::jvm {

// It holds no reference to a thread. One thread at a time may call its methods, which throw Error.
class TaskTable {
 public:
  // Takes CPU time that a pool has used. Over time, the amounts add up to the process's.
  using CpuSink = std::function<void(const std::string& pool, Seconds time)>;

  explicit TaskTable(Context& context);

  // The table is kept while at least one probe uses it.
  void AddUser(Java& java, const Probe& probe);
  void RemoveUser(const Probe& probe);

  void set_cpu_sink(CpuSink sink) { cpu_sink_ = std::move(sink); }
  // Without this, the CPU time from before the first update is left out.
  void CountFromProcessStart() { counts_from_process_start_ = true; }

  void Update(Java& java);

  [[nodiscard]] const KnownThreads& threads() const { return threads_; }
  [[nodiscard]] Clock::time_point updated_at() const { return updated_at_; }

  JavaThreads java_threads;

 private:
  using CpuByPool = std::map<std::string, Clock::duration>;

  static void CountUpTo(Clock::duration cpu_time, KnownThread& thread, CpuByPool& used);
  void Apply(Lifetimes::Changes& changes, CpuByPool& used);
  void ReadClocks(CpuByPool& used);
  // Adds the threads that have sent no event. Returns the CPU time of all that have no pool yet.
  Clock::duration AddUnannounced();
  void Begin(Java& java);

  const Vm& vm_;
  ThreadNames names_;
  Lifetimes lifetimes_;
  Listener& on_thread_start_;
  std::set<const Probe*> users_;
  CpuSink cpu_sink_;
  bool counts_from_process_start_ = false;
  bool has_begun_ = false;
  KnownThreads threads_;
  Clock::duration counted_{};  // The part of the process's CPU time that is dealt with.
  Clock::time_point updated_at_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_THREADS_TASK_TABLE_H_
