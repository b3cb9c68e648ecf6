// The CPU time, memory and descriptors that a process uses.
#ifndef VMPULSE_PROCFS_USAGE_H_
#define VMPULSE_PROCFS_USAGE_H_

#include <cstdint>
#include <optional>

#include "procfs/process.h"

namespace vmpulse {

struct ProcessUsage {
  double cpu_seconds;
  std::optional<int64_t> virtual_bytes;
  std::optional<int64_t> resident_bytes;
  std::optional<int64_t> anonymous_bytes;
  std::optional<int64_t> open_fds;
};

ProcessUsage ReadUsage(const Process& process, const Process::Stat& stat);

// Returns its soft limit on open files.
std::optional<int64_t> ReadDescriptorLimit(const Process& process);

}  // namespace vmpulse

#endif  // VMPULSE_PROCFS_USAGE_H_
