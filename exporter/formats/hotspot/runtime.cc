#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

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

void Map(const PerfCounters& counters, const Mapping& mapping, MetricBuilder& out) {
  if (mapping.family.type == VMPULSE_FRACTIONAL_COUNTER) {
    out.PutReal(mapping.family, counters.Seconds(mapping.counter));
  } else if (mapping.family.type == VMPULSE_GAUGE) {
    out.Put(mapping.family, counters.Level(mapping.counter));
  } else if (mapping.plus.empty()) {
    out.Put(mapping.family, counters.Count(mapping.counter));
  } else if (counters.IsKnownJdk()) {
    out.Put(mapping.family, Sum(counters.Count(mapping.counter), counters.Count(mapping.plus)));
  }
}

// Here and in MapClasses, each counter is read once, so that the difference agrees with the totals.
// The one to subtract is read first, so that a race cannot make the difference negative.
void MapMonitors(const PerfCounters& counters, MetricBuilder& out) {
  const auto deflations = counters.Count("sun.rt._sync_Deflations");
  const auto inflations = counters.Count("sun.rt._sync_Inflations");
  out.Put(catalog::vmpulse_monitor_inflations_total, inflations);
  out.Put(catalog::vmpulse_monitor_deflations_total, deflations);
  // HotSpot's own MonExtant is not the number of monitors in use.
  if (counters.IsKnownJdk()) {
    out.Put(catalog::vmpulse_monitors_inflated, Difference(inflations, deflations));
  }
}

void MapClasses(const PerfCounters& counters, MetricBuilder& out) {
  if (!counters.IsKnownJdk()) return;
  const auto unloaded = Sum(counters.Count("java.cls.unloadedClasses"),
                            counters.Count("java.cls.sharedUnloadedClasses"));
  const auto loaded =
      Sum(counters.Count("java.cls.loadedClasses"), counters.Count("java.cls.sharedLoadedClasses"));
  out.Put(own::jvm_classes_loaded_total, loaded);
  out.Put(own::jvm_classes_unloaded_total, unloaded);
  out.Put(own::jvm_classes_currently_loaded, Difference(loaded, unloaded));
}

// Which groups of threads there are depends on the JDK and the collector. The unit is nanoseconds.
void MapThreadGroups(const PerfCounters& counters, MetricBuilder& out) {
  constexpr std::string_view kCpuTimeGroup = "sun.threads.cpu_time.";
  // These bound the series that a file which no JVM wrote can ask for.
  constexpr size_t kMaxGroups = 32;
  constexpr size_t kMaxGroupBytes = 64;
  std::vector<std::string_view> groups = counters.NamesIn(kCpuTimeGroup);
  groups.resize(std::min(groups.size(), kMaxGroups));
  for (const std::string_view group : groups) {
    const auto nanoseconds = counters.Count(fmt::format("{}{}", kCpuTimeGroup, group));
    if (!nanoseconds || group.size() > kMaxGroupBytes) continue;
    out.PutReal(own::vmpulse_hotspot_thread_cpu_seconds_total,
                static_cast<double>(*nanoseconds) / 1e9, {group});
  }
}

}  // namespace

void MapRuntime(const PerfCounters& counters, MetricBuilder& out) {
  MapMonitors(counters, out);
  for (const Mapping& mapping : kMappings) Map(counters, mapping, out);
  MapClasses(counters, out);
  MapThreadGroups(counters, out);

  // The JVM sets these three itself; no -D option can change them.
  const std::string name = counters.Text("java.property.java.vm.name");
  if (!name.empty()) {
    out.Put(own::vmpulse_hotspot_info, 1,
            {name, counters.Text("java.property.java.vm.vendor"),
             counters.Text("java.property.java.vm.version")});
  }
}

}  // namespace vmpulse::hotspot
