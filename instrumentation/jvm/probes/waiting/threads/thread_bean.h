// Asks ThreadMXBean which monitor a platform thread waits for, and who owns it. Without a stack
// trace that stops no thread, unlike JVMTI's GetObjectMonitorUsage.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_THREAD_BEAN_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_THREAD_BEAN_H_

#include <jni.h>

#include <optional>
#include <string>

#include "jvm/jvmti/java_calls.h"
#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

struct AwaitedMonitor {
  std::string class_name;
  jlong owner_id = -1;  // It is -1 unless the thread is blocked and a platform thread is the owner.
  bool is_blocked = false;  // The thread waits to enter the monitor.
};

// Only the poller may use this class.
class ThreadBean {
 public:
  explicit ThreadBean(const Vm& vm) : vm_(vm) {}

  // Returns false if the JVM has no such bean, or has no room for the classes that it needs.
  bool IsReady(Java& java);

  // Returns nothing unless IsReady, or if the thread no longer waits. Throws Error.
  std::optional<AwaitedMonitor> MonitorOf(Java& java, jlong thread_id);

  // Returns a platform thread's CPU time in nanoseconds. On JDK 8, JVMTI's own function for that
  // can crash if the thread is just ending. Throws Error.
  std::optional<jlong> CpuTime(Java& java, jlong thread_id);

 private:
  template <typename Call>
  auto UnlessOutOfMemory(Call call) -> decltype(call());
  std::optional<AwaitedMonitor> Ask(Java& java, jlong thread_id);

  const Vm& vm_;
  jobject bean_ = nullptr;
  bool is_missing_ = false;
  bool has_read_a_monitor_ = false;
  bool has_free_memory_ = false;
  Clock::time_point next_check_;
  Clock::time_point out_of_memory_until_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_THREAD_BEAN_H_
