// All that the poller uses to look at other threads.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_INSPECTOR_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_INSPECTOR_H_

#include <jvmti.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jvm/probes/base/random.h"
#include "jvm/probes/waiting/threads/thread_bean.h"
#include "jvm/probes/waiting/threads/thread_reader.h"
#include "jvm/probes/waiting/threads/virtual_thread_list.h"
#include "jvm/stacks/stack_walks.h"

namespace vmpulse::jvm {

// Only the poller may call the methods, which throw Error.
class Inspector {
 public:
  Inspector(const Vm& vm, const VirtualThreadUse& use, StackWalks& walks)
      : threads(vm, use),
        bean(vm),
        virtual_threads(vm, use, threads, random),
        vm_(vm),
        use_(use),
        walks_(walks) {}

  // Asks for what the JVM grants only at start-up.
  void Prepare();

  // Returns the stack of a platform thread or a virtual one. It is empty if it cannot be read.
  Stack StackOf(Java& java, jthread thread);
  // Where a walk stops the JVM, this stops it once for all the threads.
  std::vector<Stack> StacksOf(Java& java, const std::vector<jthread>& all);

  // Returns the monitor that a thread waits for. The bean does not know virtual threads.
  std::optional<AwaitedMonitor> MonitorOf(Java& java, jthread thread);

  // Returns the class of what a thread waits for, or nothing if that cannot be told.
  std::optional<std::string> ClassOfLock(Java& java, jthread thread, const ThreadState& state);

  Random random;
  ThreadReader threads;
  ThreadBean bean;
  VirtualThreadList virtual_threads;

 private:
  const Vm& vm_;
  const VirtualThreadUse& use_;
  StackWalks& walks_;
  bool can_get_monitor_ = false;
};

// Finds the thread that ThreadMXBean names as a monitor's owner. It holds local references.
class ThreadsById {
 public:
  ThreadsById(Java& java, ThreadReader& reader);

  // For a carrier, this returns its virtual thread. Returns null if there is no such thread.
  jthread Find(jlong id) const;

 private:
  Java& java_;
  ThreadReader& reader_;
  std::vector<std::pair<jlong, jthread>> threads_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_INSPECTOR_H_
