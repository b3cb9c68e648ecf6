// The standard counters for which a report shows an average.
#ifndef VMPULSE_REPORT_AVERAGES_H_
#define VMPULSE_REPORT_AVERAGES_H_

#include <array>

#include "format/catalog.h"

namespace vmpulse::report {

// A counter of amounts, and the counter of the events that they are spread over.
struct Average {
  const vmpulse_family_spec& amount;
  const vmpulse_family_spec& events;
};
inline constexpr std::array<Average, 12> kAverages = {{
    {catalog::vmpulse_monitor_contended_seconds_total,
     catalog::vmpulse_monitor_contended_enters_total},
    {catalog::vmpulse_monitor_wait_seconds_total, catalog::vmpulse_monitor_waits_total},
    {catalog::vmpulse_lock_park_seconds_total, catalog::vmpulse_lock_parks_total},
    {catalog::vmpulse_string_pool_collisions_total, catalog::vmpulse_string_pool_lookups_total},
    {catalog::vmpulse_allocated_bytes_total, catalog::vmpulse_allocated_objects_total},
    {catalog::vmpulse_estimated_allocated_bytes_total,
     catalog::vmpulse_estimated_allocated_objects_total},
    {catalog::vmpulse_metadata_allocated_bytes_total, catalog::vmpulse_metadata_allocations_total},
    {catalog::vmpulse_gc_pause_seconds_total, catalog::vmpulse_gc_pauses_total},
    {catalog::vmpulse_gc_space_allocated_bytes_total,
     catalog::vmpulse_gc_space_allocated_objects_total},
    {catalog::vmpulse_gc_moved_bytes_total, catalog::vmpulse_gc_moved_objects_total},
    {catalog::vmpulse_compiled_code_bytes_total, catalog::vmpulse_compilations_total},
    {catalog::vmpulse_safepoint_seconds_total, catalog::vmpulse_safepoints_total},
}};

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_AVERAGES_H_
