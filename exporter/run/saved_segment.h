// A tally as an ordinary segment, which every command reads.
#ifndef VMPULSE_RUN_SAVED_SEGMENT_H_
#define VMPULSE_RUN_SAVED_SEGMENT_H_

#include <sys/types.h>

#include <chrono>
#include <string>

#include "report/tally.h"

namespace vmpulse::run {

// The run that the segment speaks of, as if it had been one VM.
struct Origin {
  std::string name;
  pid_t pid;
  std::chrono::system_clock::time_point start;
  bool exited;  // cleanly, and so did all its VMs
};

// A gauge on which the VMs differ is left out. Throws std::runtime_error if the tally is past the
// limits of the format.
std::string SegmentOf(const report::Tally& tally, const Origin& origin);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_SAVED_SEGMENT_H_
