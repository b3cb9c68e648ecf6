// Writers tidy their folder, so that the exporter needs no write access to it.
#ifndef VMPULSE_WRITER_SWEEP_H_
#define VMPULSE_WRITER_SWEEP_H_

#include <cstdint>

namespace vmpulse::segment {

// Removes this user's segments that have been dead for an hour, and the oldest dead ones beyond
// 16 MiB. Touches nothing else. In a crowded folder only some calls do it, picked by `random`, so
// that a program which is run often looks at 64 files per start on average.
void SweepDeadSegments(int folder, uint64_t random);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_SWEEP_H_
