// Finds deadlocks by following each lock to its owner, and that thread to the lock that it waits
// for. Unlike the JDK's own search, that does not stop the JVM, and sees virtual threads.
#ifndef VMPULSE_JVM_PROBES_WAITING_DEADLOCK_SEARCH_H_
#define VMPULSE_JVM_PROBES_WAITING_DEADLOCK_SEARCH_H_

#include <jvmti.h>

#include <set>
#include <span>
#include <vector>

#include "jvm/probes/waiting/timing/waits.h"

namespace vmpulse::jvm {

struct DeadlockedThread {
  jthread thread;
  jlong id;
  bool is_on_monitors_alone;  // Every thread of its cycle waits for a monitor.
};

// An object serves one search. Its references are local ones in the frame that it is given.
class DeadlockSearch {
 public:
  DeadlockSearch(Context& context, Java& java)
      : context_(context),
        java_(java),
        waits_(context.Shared<Waits>()),
        reader_(waits_.inspector.threads),
        threads_(java, reader_) {}

  // `suspects` are looked at even if a sample of many virtual threads misses them. Throws Error.
  std::vector<DeadlockedThread> Run(const std::vector<jthread>& suspects);

 private:
  struct Edge {
    jthread owner = nullptr;  // It is null if the thread is not blocked, or the owner is unknown.
    bool is_monitor = false;
  };

  Edge EdgeFrom(jthread thread);
  void FollowPlatformThreads();
  void FollowVirtualThreads();
  void Follow(jthread start);
  bool IsStillCycle(std::span<const DeadlockedThread> cycle);

  Context& context_;
  Java& java_;
  Waits& waits_;
  ThreadReader& reader_;
  ThreadsById threads_;
  std::set<jlong> visited_;
  std::vector<DeadlockedThread> found_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_DEADLOCK_SEARCH_H_
