// Saves a sum of VMs as an ordinary segment, which every command can read.
#ifndef VMPULSE_RUN_SAVED_SEGMENT_H_
#define VMPULSE_RUN_SAVED_SEGMENT_H_

#include <sys/types.h>

#include <chrono>
#include <string>

#include "report/vm_sum.h"

namespace vmpulse::run {

// What the segment's header says about the run, as if the run had been one VM.
struct Origin {
  std::string name;
  pid_t pid;
  std::chrono::system_clock::time_point start;
  bool exited;  // the command and all its VMs exited cleanly
  std::string label;
};

// A gauge on which the VMs differ is left out. Throws std::runtime_error if the sum is past the
// limits of the format.
std::string SegmentOf(const report::VmSum& sum, const Origin& origin);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_SAVED_SEGMENT_H_
