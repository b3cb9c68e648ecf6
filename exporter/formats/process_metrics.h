// The metrics that /proc has for a VM, whatever the format of its files.
#ifndef VMPULSE_FORMATS_PROCESS_METRICS_H_
#define VMPULSE_FORMATS_PROCESS_METRICS_H_

#include "common/control_groups.h"
#include "model/metric_builder.h"
#include "procfs/process.h"

namespace vmpulse {

// Returns as many of the vmpulse_process_* families as can be read, and the vmpulse_container_*
// families for what `container` has.
MetricBuilder ReadProcessMetrics(const Process& process, const Process::Stat& stat,
                                 const ContainerUsage& container);

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_PROCESS_METRICS_H_
