// Finds virtual threads in the sets that the JDK keeps for its thread dumps: one for each executor,
// and one for all other threads. JVMTI cannot list them without keeping them alive.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_VIRTUAL_THREAD_LIST_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_VIRTUAL_THREAD_LIST_H_

#include <jvmti.h>

#include <functional>
#include <vector>

#include "jvm/probes/base/random.h"
#include "jvm/probes/waiting/threads/quiet_executors.h"
#include "jvm/probes/waiting/threads/set_sampler.h"
#include "jvm/probes/waiting/threads/thread_reader.h"

namespace vmpulse::jvm {

// Only the poller may use this class, once virtual threads are in use. Its methods throw Error.
class VirtualThreadList {
 public:
  enum class Scope {
    kActive,  // A sample of all threads but those of quiet executors.
    kQuiet,   // A sample of the threads of quiet executors.
    kAll,     // Every thread, up to some 100,000 for each executor.
  };

  // The function returns true if it keeps the local references in `thread` and `state`.
  using Visit = std::function<bool(jthread thread, const ThreadState& state, double weight)>;

  VirtualThreadList(const Vm& vm, const VirtualThreadUse& use, ThreadReader& reader, Random& random)
      : vm_(vm), use_(use), reader_(reader), random_(random), sets_(random) {}

  // Returns the estimated number of threads in that scope.
  double ForEach(Java& java, Scope scope, const Visit& visit);

  // Returns how many threads wait for a carrier of the JDK's own scheduler.
  double CountQueued(Java& java) const;

  // Whether -Djdk.trackAllThreads=false hides the threads that no executor started.
  [[nodiscard]] bool misses_threads() const { return untracked_count_ != nullptr; }

 private:
  struct Executor {
    jobject reference;
    jint hash;
    double weight;
  };
  struct Seen {
    jint size = 0;
    bool has_active_thread = false;
  };

  bool Start(Java& java);
  std::vector<Executor> ChooseExecutors(Java& java, Scope scope);
  jobject ThreadsOf(Java& java, jobject weak_reference) const;
  Seen VisitSet(Java& java, jobject set, Scope scope, double weight, const Visit& visit);

  const Vm& vm_;
  const VirtualThreadUse& use_;
  ThreadReader& reader_;
  Random& random_;
  SetSampler sets_;
  QuietExecutors quiet_;
  jobject registry_ = nullptr;
  jobject root_threads_ = nullptr;
  jobject untracked_count_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_VIRTUAL_THREAD_LIST_H_
