// From HotSpot's counters to families. A counter that is stale, or means something else than a
// standard name promises, is not exported under that name: docs/operators/jvm.md lists the cases.
//
// What a counter means can change from one JDK to the next. So unless PerfCounters::IsKnownJdk,
// only the numbers that HotSpot states directly are exported, and none that is derived from them.
#ifndef VMPULSE_FORMATS_HOTSPOT_MAPPINGS_H_
#define VMPULSE_FORMATS_HOTSPOT_MAPPINGS_H_

#include "formats/hotspot/perf_counters.h"
#include "model/metric_builder.h"

namespace vmpulse::hotspot {

enum class Collector { kUnknown, kSerial, kParNew, kParallel, kCms, kG1, kZ, kShenandoah };

Collector DetectCollector(const PerfCounters& counters);

// Monitors, safepoints, threads, classes and the compiler.
void MapRuntime(const PerfCounters& counters, MetricBuilder& out);

// Collections, pauses, survivors and allocation buffers.
void MapCollections(const PerfCounters& counters, Collector collector, MetricBuilder& out);

// The heap and its pools.
void MapHeap(const PerfCounters& counters, Collector collector, MetricBuilder& out);

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_MAPPINGS_H_
