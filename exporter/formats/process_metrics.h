// The metrics that /proc has for a VM, whatever the format of its files.
#ifndef VMPULSE_FORMATS_PROCESS_METRICS_H_
#define VMPULSE_FORMATS_PROCESS_METRICS_H_

#include "model/metric_set.h"
#include "procfs/process.h"

namespace vmpulse {

// Returns as many of the vmpulse_process_* families as can be read.
MetricSet ReadProcessMetrics(const Process& process, const Process::Stat& stat);

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_PROCESS_METRICS_H_
