// A VM's process figures under the names that jmx_exporter gives them, such as process_open_fds.
#ifndef VMPULSE_MODEL_SNAPSHOT_BARE_PROCESS_H_
#define VMPULSE_MODEL_SNAPSHOT_BARE_PROCESS_H_

#include <optional>

#include "model/metric_set.h"
#include "model/vm.h"

namespace vmpulse {

// If the family is a vmpulse_process_* one that has a bare name, returns a copy under that name.
std::optional<MetricSet> BareCopyOf(const MetricFamily& family, const MetricSet& set);

// Returns process_start_time_seconds, or no family if the time is not known.
MetricSet BareStartTimeOf(const Vm& vm);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_BARE_PROCESS_H_
