#include <fmt/format.h>

#include <array>

#include "format/vocabulary.h"
#include "formats/hotspot/mappings.h"

namespace vmpulse::hotspot {
namespace {

namespace own = vocabulary;

// The family's type decides how HotSpot's counter is read: as a Level for a gauge, a Count for a
// counter, and Seconds for a fractional counter.
struct Mapping {
  const vmpulse_family_spec& family;
  std::string_view counter;
  std::string_view plus = {};  // a second counter to add
};

constexpr std::array kMappings = std::to_array<Mapping>({
    {catalog::vmpulse_monitor_inflations_total, "sun.rt._sync_Inflations"},
    {catalog::vmpulse_monitor_deflations_total, "sun.rt._sync_Deflations"},
    {catalog::vmpulse_monitor_contended_attempts_total, "sun.rt._sync_ContendedLockAttempts"},
    {catalog::vmpulse_monitor_futile_wakeups_total, "sun.rt._sync_FutileWakeups"},
    {catalog::vmpulse_monitor_parks_total, "sun.rt._sync_Parks"},
    {catalog::vmpulse_monitor_notifications_total, "sun.rt._sync_Notifications"},

    {catalog::vmpulse_safepoints_total, "sun.rt.safepoints"},
    {catalog::vmpulse_safepoint_seconds_total, "sun.rt.safepointTime"},
    {catalog::vmpulse_safepoint_sync_seconds_total, "sun.rt.safepointSyncTime"},
    {catalog::vmpulse_mutator_seconds_total, "sun.rt.applicationTime"},
    {own::vmpulse_hotspot_vm_operation_seconds_total, "sun.threads.vmOperationTime"},

    {own::jvm_threads_current, "java.threads.live"},
    {own::jvm_threads_daemon, "java.threads.daemon"},
    {own::jvm_threads_peak, "java.threads.livePeak"},
    {own::jvm_threads_started_total, "java.threads.started"},

    {own::jvm_classes_loaded_total, "java.cls.loadedClasses", "java.cls.sharedLoadedClasses"},
    {own::jvm_classes_unloaded_total, "java.cls.unloadedClasses", "java.cls.sharedUnloadedClasses"},
    {own::vmpulse_hotspot_class_loaded_bytes_total, "sun.cls.loadedBytes",
     "sun.cls.sharedLoadedBytes"},
    {own::vmpulse_hotspot_classes_initialized_total, "sun.cls.initializedClasses"},
    {own::vmpulse_hotspot_class_loading_seconds_total, "sun.cls.time"},

    {catalog::vmpulse_compilations_total, "sun.ci.totalCompiles"},
    {catalog::vmpulse_compilation_bailouts_total, "sun.ci.totalBailouts"},
    {catalog::vmpulse_compiled_code_bytes_total, "sun.ci.nmethodCodeSize"},
    {own::jvm_compilation_time_seconds_total, "java.ci.totalTime"},
    {own::vmpulse_hotspot_osr_compilations_total, "sun.ci.osrCompiles"},
    {own::vmpulse_hotspot_compilation_invalidations_total, "sun.ci.totalInvalidates"},
    {own::vmpulse_hotspot_compiled_bytecode_bytes_total, "sun.ci.standardBytes", "sun.ci.osrBytes"},
});

// HotSpot's CPUTimeGroups, without the one that is the total of the gc_ groups. The unit is always
// nanoseconds.
constexpr std::array<std::string_view, 6> kThreadGroups = {
    "gc_parallel_workers", "gc_conc_mark", "gc_conc_refine", "gc_service", "vm", "conc_dedup"};

void Map(const PerfCounters& counters, const Mapping& mapping, MetricBuilder& out) {
  if (mapping.family.type == VMPULSE_FRACTIONAL_COUNTER) {
    out.PutReal(mapping.family, counters.Seconds(mapping.counter));
  } else if (mapping.family.type == VMPULSE_GAUGE) {
    out.Put(mapping.family, counters.Level(mapping.counter));
  } else if (mapping.plus.empty()) {
    out.Put(mapping.family, counters.Count(mapping.counter));
  } else {
    out.Put(mapping.family, Sum(counters.Count(mapping.counter), counters.Count(mapping.plus)));
  }
}

}  // namespace

void MapRuntime(const PerfCounters& counters, MetricBuilder& out) {
  for (const Mapping& mapping : kMappings) Map(counters, mapping, out);

  // The number to subtract is read first, so that a race cannot make a difference negative.
  // HotSpot's own MonExtant is not the number of monitors in use.
  const auto deflations = counters.Count("sun.rt._sync_Deflations");
  out.Put(catalog::vmpulse_monitors_inflated,
          Difference(counters.Count("sun.rt._sync_Inflations"), deflations));
  const auto unloaded = Sum(counters.Count("java.cls.unloadedClasses"),
                            counters.Count("java.cls.sharedUnloadedClasses"));
  const auto loaded =
      Sum(counters.Count("java.cls.loadedClasses"), counters.Count("java.cls.sharedLoadedClasses"));
  out.Put(own::jvm_classes_currently_loaded, Difference(loaded, unloaded));

  for (const std::string_view group : kThreadGroups) {
    if (const auto nanoseconds = counters.Count(fmt::format("sun.threads.cpu_time.{}", group))) {
      out.PutReal(own::vmpulse_hotspot_thread_cpu_seconds_total,
                  static_cast<double>(*nanoseconds) / 1e9, {group});
    }
  }

  // The JVM sets these three itself; no -D option can change them.
  const std::string name = counters.Text("java.property.java.vm.name");
  if (!name.empty()) {
    out.Put(own::vmpulse_hotspot_info, 1,
            {name, counters.Text("java.property.java.vm.vendor"),
             counters.Text("java.property.java.vm.version")});
  }
}

}  // namespace vmpulse::hotspot
