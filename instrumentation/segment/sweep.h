// Writers tidy their folder, so that the exporter needs no write access to it.
#ifndef VMPULSE_SEGMENT_SWEEP_H_
#define VMPULSE_SEGMENT_SWEEP_H_

namespace vmpulse::segment {

// Removes this user's segments that have been dead for an hour, and the oldest dead ones beyond
// 32 MiB. Touches nothing else.
void SweepDeadSegments(int folder);

}  // namespace vmpulse::segment

#endif  // VMPULSE_SEGMENT_SWEEP_H_
