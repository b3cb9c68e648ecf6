// An auto-reset event on which one thread waits.
#ifndef VMPULSE_JVM_PROBES_BASE_WAKEUP_H_
#define VMPULSE_JVM_PROBES_BASE_WAKEUP_H_

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>

namespace vmpulse::jvm {

// Unlike a condition variable it has no lock, so it can be notified while the collector has stopped
// all threads. Unlike a semaphore, its timeout does not depend on the system clock.
class Wakeup {
 public:
  void Notify() {
    if (is_pending_.exchange(1) == 0) syscall(SYS_futex, &is_pending_, FUTEX_WAKE_PRIVATE, 1);
  }

  // Returns at once if Notify was called since the last wait. It may also return early without
  // cause.
  void WaitUntil(std::chrono::steady_clock::time_point deadline) {
    const int64_t ns =
        std::chrono::nanoseconds(deadline - std::chrono::steady_clock::now()).count();
    const timespec timeout{ns / 1'000'000'000, ns % 1'000'000'000};
    if (ns > 0) syscall(SYS_futex, &is_pending_, FUTEX_WAIT_PRIVATE, 0, &timeout);
    is_pending_ = 0;
  }

 private:
  std::atomic<uint32_t> is_pending_ = 0;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_WAKEUP_H_
