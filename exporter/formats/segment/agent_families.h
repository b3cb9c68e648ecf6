// What the exporter needs to know about a segment that the JVM agent wrote.
#ifndef VMPULSE_FORMATS_SEGMENT_AGENT_FAMILIES_H_
#define VMPULSE_FORMATS_SEGMENT_AGENT_FAMILIES_H_

#include <vector>

#include "formats/reader.h"
#include "model/metric_set.h"

namespace vmpulse {

// Whether the agent wrote the segment. One of its families is no proof, since any VM may declare
// it.
bool IsFromAgent(const Identity& identity, const MetricSet& metrics);

// Requires IsFromAgent.
std::vector<PolledTotal> PolledTotalsOf(const MetricSet& metrics);

// Sets the warnings and the absent families to those of the limitations that the agent has now. It
// ignores a limitation that only a newer agent knows. Requires IsFromAgent.
void ApplyLimitations(MetricSet& metrics);

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_SEGMENT_AGENT_FAMILIES_H_
