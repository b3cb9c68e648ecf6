// Removing dead VMs' segments. Writers do it, so that the exporter needs no write access to the
// folder.
#ifndef VMPULSE_WRITER_FILE_SWEEP_H_
#define VMPULSE_WRITER_FILE_SWEEP_H_

#include <cstdint>

namespace vmpulse::segment {

// Removes this user's segments that have been dead for an hour, and the oldest dead ones if
// together they exceed 16 MiB. It touches no other file. In a folder with many files only some
// calls sweep, chosen by `random`, so that a program examines 64 files per start on average.
void SweepDeadSegments(int folder, uint64_t random);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FILE_SWEEP_H_
