// Reading clocks, in nanoseconds.
#ifndef VMPULSE_WRITER_BASE_CLOCK_H_
#define VMPULSE_WRITER_BASE_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace vmpulse::segment {

inline constexpr int64_t kNsPerSecond = 1'000'000'000;

inline int64_t ClockNs(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return int64_t{now.tv_sec} * kNsPerSecond + now.tv_nsec;
}

// Returns a time that never goes backward.
inline int64_t SteadyNs() { return ClockNs(CLOCK_MONOTONIC); }

// Returns the time since the Unix epoch.
inline int64_t NowNs() { return ClockNs(CLOCK_REALTIME); }

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_BASE_CLOCK_H_
