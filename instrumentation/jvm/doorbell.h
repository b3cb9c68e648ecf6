// Wakes one waiting thread.
#ifndef VMPULSE_JVM_DOORBELL_H_
#define VMPULSE_JVM_DOORBELL_H_

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>

namespace vmpulse::jvm {

// Unlike a condition variable it has no lock, so it can be rung while the world is stopped. Unlike
// a semaphore it has a timeout that setting the clock does not move.
class Doorbell {
 public:
  void Ring() {
    if (has_rung_.exchange(1) == 0) syscall(SYS_futex, &has_rung_, FUTEX_WAKE_PRIVATE, 1);
  }

  // Returns at once if it has rung since the last call, and may return early.
  void WaitUntil(std::chrono::steady_clock::time_point deadline) {
    const int64_t ns =
        std::chrono::nanoseconds(deadline - std::chrono::steady_clock::now()).count();
    const timespec timeout{ns / 1'000'000'000, ns % 1'000'000'000};
    if (ns > 0) syscall(SYS_futex, &has_rung_, FUTEX_WAIT_PRIVATE, 0, &timeout);
    has_rung_ = 0;
  }

 private:
  std::atomic<uint32_t> has_rung_ = 0;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_DOORBELL_H_
