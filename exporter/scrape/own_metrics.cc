#include "scrape/own_metrics.h"

#include <prometheus/metric_family.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <string>
#include <utility>

#include "base/enum_name.h"
#include "base/version.h"
#include "format/family_spec.h"
#include "format/vocabulary.h"
#include "model/metric_builder.h"
#include "procfs/usage.h"

namespace vmpulse {
namespace {

namespace own = vocabulary;

// Returns the series. The registry creates it and its family only if they do not exist yet.
template <typename Builder>
auto& SeriesOf(Builder builder, prometheus::Registry& registry, const vmpulse_family_spec& spec,
               const std::vector<std::string_view>& values) {
  prometheus::Labels labels;
  for (size_t i = 0; i < spec.label_count; ++i) labels.emplace(spec.labels[i].name, values.at(i));
  return builder.Name(spec.name).Register(registry).Add(labels);
}

// Only families of the vocabulary are ever registered.
const vmpulse_family_spec& SpecOf(const std::string& name) {
  return *std::ranges::find_if(own::kLines, [&name](const catalog::Line& line) {
            return line.family != nullptr && name == line.family->name;
          })->family;
}

}  // namespace

OwnMetrics::OwnMetrics() {
  GaugeOf(own::vmpulse_exporter_build_info, {kCompiler, kVersion}).Set(1);
  GaugeOf(own::vmpulse_exporter_process_start_time_seconds).SetToCurrentTime();
  RecordReload(true);
}

prometheus::Counter& OwnMetrics::CounterOf(const vmpulse_family_spec& spec, const Values& values) {
  return SeriesOf(prometheus::BuildCounter(), registry_, spec, values);
}

prometheus::Gauge& OwnMetrics::GaugeOf(const vmpulse_family_spec& spec, const Values& values) {
  return SeriesOf(prometheus::BuildGauge(), registry_, spec, values);
}

void OwnMetrics::CountScrape() { CounterOf(own::vmpulse_exporter_scrapes_total).Increment(); }

void OwnMetrics::CountError(const PathError& error) {
  CounterOf(own::vmpulse_exporter_file_errors_total,
            {ReasonOf(error.cause.kind()), error.source->name})
      .Increment();
}

void OwnMetrics::RecordReload(bool successful) {
  GaugeOf(own::vmpulse_exporter_config_last_reload_successful).Set(successful ? 1 : 0);
}

void OwnMetrics::RecordWebConfigReload(bool successful) {
  GaugeOf(own::vmpulse_exporter_web_config_last_reload_successful).Set(successful ? 1 : 0);
}

void OwnMetrics::RecordSources(const SearchResult& result) {
  for (const auto& [source, success, duration] : result.sources) {
    const Values name = {source->name};
    GaugeOf(own::vmpulse_exporter_source_success, name).Set(success ? 1 : 0);
    GaugeOf(own::vmpulse_exporter_source_duration_seconds, name).Set(duration.count());
    if (source == &kProcSource) continue;
    GaugeOf(own::vmpulse_exporter_unreadable_files, name)
        .Set(static_cast<double>(std::ranges::count(result.errors, source, &PathError::source)));
  }
}

void OwnMetrics::RecordVms(const std::vector<ListedVm>& vms) {
  std::map<std::string_view, double> by_state = {{"withheld", 0}};
  for (const std::string_view state : kLivenessNames) by_state[state] = 0;
  std::array<size_t, kDropReasonNames.size()> dropped{};
  for (const ListedVm& entry : vms) {
    if (entry.state == ServingState::kServed) ++by_state[NameOf(kLivenessNames, entry.vm.liveness)];
    if (entry.state == ServingState::kWithheld) ++by_state["withheld"];
    std::ranges::transform(dropped, entry.dropped, dropped.begin(), std::plus());
  }
  for (const auto& [state, count] : by_state)
    GaugeOf(own::vmpulse_exporter_vms, {state}).Set(count);
  for (size_t drop = 0; drop < dropped.size(); ++drop) {
    GaugeOf(own::vmpulse_exporter_dropped_series, {kDropReasonNames.at(drop)})
        .Set(static_cast<double>(dropped.at(drop)));
  }
}

void OwnMetrics::RecordProcess() {
  // The clock is far cheaper than /proc/self/stat, which visits each of the server's threads.
  const ProcessUsage usage = ReadUsage(Process::Self(), {});
  prometheus::Counter& cpu = CounterOf(own::vmpulse_exporter_process_cpu_seconds_total);
  cpu.Increment(static_cast<double>(std::clock()) / CLOCKS_PER_SEC - cpu.Value());
  const auto set = [this](const vmpulse_family_spec& spec, std::optional<int64_t> number) {
    if (number) GaugeOf(spec).Set(static_cast<double>(*number));
  };
  set(own::vmpulse_exporter_process_resident_memory_bytes, usage.resident_bytes);
  set(own::vmpulse_exporter_process_open_fds, usage.open_fds);
}

MetricSet OwnMetrics::Collect(const SearchResult& result, const std::vector<ListedVm>& vms) {
  RecordSources(result);
  RecordVms(vms);
  RecordProcess();

  MetricBuilder out;
  for (const prometheus::MetricFamily& family : registry_.Collect()) {
    const vmpulse_family_spec& spec = SpecOf(family.name);
    for (const prometheus::ClientMetric& metric : family.metric) {
      Values values;
      for (const vmpulse_label& label : segment::LabelsOf(spec)) {
        using ClientLabel = prometheus::ClientMetric::Label;
        values.emplace_back(std::ranges::find(metric.label, label.name, &ClientLabel::name)->value);
      }
      const bool is_counter = family.type == prometheus::MetricType::Counter;
      out.PutReal(spec, is_counter ? metric.counter.value : metric.gauge.value, values);
    }
  }
  return std::move(out).Finish();
}

}  // namespace vmpulse
