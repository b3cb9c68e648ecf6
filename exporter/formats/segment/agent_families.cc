#include "formats/segment/agent_families.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "format/agent_limitations.h"
#include "format/agent_options.h"
#include "format/vocabulary.h"

namespace vmpulse {
namespace {

struct PolledFamily {
  const vmpulse_family_spec& family;
  const jvm::ProbeSpec& probe;
};

// The counters and summaries that the agent copies, and that /proc or hsperfdata supplies too.
constexpr std::array kPolledFamilies = std::to_array<PolledFamily>({
    {vocabulary::vmpulse_process_cpu_seconds_total, jvm::probe::process},
    {vocabulary::vmpulse_process_major_page_faults_total, jvm::probe::process},
    {catalog::vmpulse_container_cpu_throttled_seconds_total, jvm::probe::container},
    {vocabulary::jvm_threads_started_total, jvm::probe::beans},
    {vocabulary::jvm_classes_loaded_total, jvm::probe::beans},
    {vocabulary::jvm_classes_unloaded_total, jvm::probe::beans},
    {vocabulary::jvm_compilation_time_seconds_total, jvm::probe::beans},
    {vocabulary::jvm_gc_collection_seconds, jvm::probe::beans},
    {catalog::vmpulse_safepoints_total, jvm::probe::beans},
    {catalog::vmpulse_safepoint_seconds_total, jvm::probe::beans},
    {catalog::vmpulse_safepoint_sync_seconds_total, jvm::probe::beans},
});

const MetricFamily* FindFamily(const MetricSet& metrics, const vmpulse_family_spec& spec) {
  const auto found =
      std::ranges::find(metrics.families, std::string_view(spec.name), &MetricFamily::name);
  return found == metrics.families.end() ? nullptr : &*found;
}

// Returns the label values of the series that have this value, in a gauge with one label.
std::vector<std::string_view> NamesWithValue(const MetricSet& metrics,
                                             const vmpulse_family_spec& gauge, double wanted) {
  std::vector<std::string_view> names;
  const MetricFamily* family = FindFamily(metrics, gauge);
  if (family == nullptr) return names;
  for (const Series& series : family->series()) {
    const Value value = metrics.ValueOf(*family, series);
    const auto* level = std::get_if<double>(&value);
    if (level == nullptr || *level != wanted) continue;
    for (const Label& label : family->LabelsOf(series).Items()) names.push_back(label.value);
  }
  return names;
}

}  // namespace

bool IsFromAgent(const Identity& identity, const MetricSet& metrics) {
  const auto has = [&metrics](const vmpulse_family_spec& spec) {
    return FindFamily(metrics, spec) != nullptr;
  };
  // Only the agent writes a JVM's start time or a main class into the header.
  if (identity.jvm_begin_ms != 0 || identity.name_source == segment::NameSource::kMainClass) {
    return std::ranges::any_of(metrics.families, [](const MetricFamily& family) {
      return family.name().starts_with("vmpulse_agent_");
    });
  }
  // It writes neither for a JVM that has a VMPULSE_NAME and no hsperfdata.
  return identity.name_source == segment::NameSource::kEnvironment &&
         has(vocabulary::vmpulse_agent_info) && has(vocabulary::vmpulse_agent_probe_enabled) &&
         has(vocabulary::vmpulse_agent_poll_interval_seconds) &&
         has(vocabulary::vmpulse_agent_last_poll_timestamp_seconds);
}

std::vector<PolledTotal> PolledTotalsOf(const MetricSet& metrics) {
  const std::vector<std::string_view> stopped =
      NamesWithValue(metrics, vocabulary::vmpulse_agent_probe_enabled, 0);
  std::vector<PolledTotal> totals;
  totals.reserve(kPolledFamilies.size());
  for (const auto& [family, probe] : kPolledFamilies) {
    totals.push_back({family.name, std::ranges::count(stopped, probe.name) == 0});
  }
  return totals;
}

void ApplyLimitations(MetricSet& metrics) {
  metrics.warnings.clear();
  metrics.absent_families.clear();
  const std::vector<std::string_view> names =
      NamesWithValue(metrics, vocabulary::vmpulse_agent_limitation, 1);
  for (const jvm::Limitation& limitation : jvm::kLimitations) {
    if (std::ranges::count(names, limitation.name) == 0) continue;
    metrics.warnings.emplace_back(limitation.explanation);
    for (const vmpulse_family_spec* family : limitation.absent_families) {
      metrics.absent_families.emplace_back(family->name);
    }
  }
}

}  // namespace vmpulse
