// Time that only goes forward.
#ifndef VMPULSE_WRITER_CLOCK_H_
#define VMPULSE_WRITER_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace vmpulse::segment {

inline int64_t SteadyNs(clockid_t clock = CLOCK_MONOTONIC) {
  timespec now{};
  clock_gettime(clock, &now);
  return int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_CLOCK_H_
