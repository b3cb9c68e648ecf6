#include "jvm/probes/waiting/threads/thread_bean.h"

#include <chrono>

#include "jvm/hotspot/free_memory.h"
#include "jvm/hotspot/management.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {

// The first answer that names a monitor initialises dozens of the JDK's classes. A JVM without
// contention is spared that, so the check for free memory is made here and not when a probe starts.
bool ThreadBean::IsReady(Java& java) {
  if (Clock::now() < out_of_memory_until_) return false;
  if (has_read_a_monitor_ || is_missing_) return !is_missing_;
  if (const Clock::time_point now = Clock::now(); now >= next_check_) {
    has_free_memory_ = HasFreeMemory(vm_, java);
    next_check_ = now + std::chrono::seconds(has_free_memory_ ? 1 : 5);
  }
  if (has_free_memory_ && bean_ == nullptr) {
    try {
      bean_ = java.NewGlobal(Bean(java, "Thread"));
    } catch (const Error& error) {
      if (error.reason() != Reason::kUnavailable) throw;
    }
    is_missing_ = bean_ == nullptr;
  }
  return has_free_memory_ && !is_missing_;
}

// Each call allocates a little. On a full heap, trying again at once would only cause another full
// collection, and the samples that need no such call can go on.
template <typename Call>
auto ThreadBean::UnlessOutOfMemory(Call call) -> decltype(call()) {
  if (Clock::now() < out_of_memory_until_) return std::nullopt;
  try {
    return call();
  } catch (const OutOfMemory&) {
    out_of_memory_until_ = Clock::now() + std::chrono::seconds(5);
    return std::nullopt;
  }
}

std::optional<jlong> ThreadBean::CpuTime(Java& java, jlong thread_id) {
  if (thread_id <= 0 || (bean_ == nullptr && !IsReady(java))) return std::nullopt;
  return UnlessOutOfMemory([&] {
    const jlong nanoseconds = java.Call<jlong>(bean_, "getThreadCpuTime", "(J)J", thread_id);
    return nanoseconds < 0 ? std::nullopt : std::optional(nanoseconds);
  });
}

std::optional<AwaitedMonitor> ThreadBean::MonitorOf(Java& java, jlong thread_id) {
  if (thread_id <= 0 || !IsReady(java)) return std::nullopt;
  return UnlessOutOfMemory([&] { return Ask(java, thread_id); });
}

std::optional<AwaitedMonitor> ThreadBean::Ask(Java& java, jlong thread_id) {
  Java frame(vm_, java.env());
  jobject info =
      frame.Call(bean_, "getThreadInfo", "(J)Ljava/lang/management/ThreadInfo;", thread_id);
  if (info == nullptr) return std::nullopt;
  jobject lock = frame.ObjectField(info, "lock", "Ljava/lang/management/LockInfo;");
  if (lock == nullptr) return std::nullopt;
  has_read_a_monitor_ = true;

  constexpr jint kBlocked = 2;  // Its position in Thread.State.
  const bool is_blocked =
      frame.IntField(frame.ObjectField(info, "threadState", "Ljava/lang/Thread$State;"),
                     "ordinal") == kBlocked;
  return AwaitedMonitor{frame.Text(frame.ObjectField(lock, "className", "Ljava/lang/String;")),
                        is_blocked ? frame.Call<jlong>(info, "getLockOwnerId", "()J") : -1,
                        is_blocked};
}

}  // namespace vmpulse::jvm
