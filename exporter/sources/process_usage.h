// What a process takes of the machine.
#ifndef VMPULSE_SOURCES_PROCESS_USAGE_H_
#define VMPULSE_SOURCES_PROCESS_USAGE_H_

#include <cstdint>
#include <optional>

#include "model/metric_set.h"
#include "sources/process.h"

namespace vmpulse {

struct ProcessUsage {
  double cpu_seconds;
  std::optional<int64_t> virtual_bytes;
  std::optional<int64_t> resident_bytes;
  std::optional<int64_t> anonymous_bytes;
  std::optional<int64_t> open_fds;
};

ProcessUsage ReadUsage(const Process& process, const Process::Stat& stat);

// The vmpulse_process_* families, as many as can be read.
MetricSet ReadProcessMetrics(const Process& process, const Process::Stat& stat);

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_PROCESS_USAGE_H_
