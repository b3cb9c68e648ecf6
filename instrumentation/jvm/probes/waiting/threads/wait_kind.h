// The ways in which a thread can wait.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_WAIT_KIND_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_WAIT_KIND_H_

#include <cstdint>

namespace vmpulse::jvm {

enum class WaitKind : uint8_t {
  kMonitor,       // To enter a monitor.
  kLock,          // For a lock of java.util.concurrent.
  kNotification,  // In Object.wait.
  kPark,          // Parked for anything else: a condition, queue, semaphore, latch or future.
  kSleep,         // A pinned virtual thread sleeps or does I/O. For other threads, that is no wait.
};

// A thread is blocked if it waits for something that another thread holds. In any other wait it may
// simply be idle.
constexpr bool IsBlocked(WaitKind kind) {
  return kind == WaitKind::kMonitor || kind == WaitKind::kLock;
}

constexpr bool MayBeForResource(WaitKind kind) {
  return kind == WaitKind::kNotification || kind == WaitKind::kPark;
}

constexpr bool IsOnMonitor(WaitKind kind) {
  return kind == WaitKind::kMonitor || kind == WaitKind::kNotification;
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_WAIT_KIND_H_
