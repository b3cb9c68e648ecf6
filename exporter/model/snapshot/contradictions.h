// Some gauges bound others: a memory pool cannot use more than it has committed. Their values are
// written one by one, and may come from different sources, so a reader can find them out of order.
#ifndef VMPULSE_MODEL_SNAPSHOT_CONTRADICTIONS_H_
#define VMPULSE_MODEL_SNAPSHOT_CONTRADICTIONS_H_

#include <deque>
#include <span>

#include "model/metric_set.h"
#include "model/snapshot/slice.h"

namespace vmpulse {

// Leaves out both series of each pair that is out of order, since either may be the stale one.
// `slices` are one VM's, sorted by name. A slice that loses series is given a copy in `storage`.
void LeaveOutContradictions(std::span<Slice> slices, std::deque<MetricSet>& storage);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_CONTRADICTIONS_H_
