// The vmpulse_exporter_* families.
#ifndef VMPULSE_SCRAPE_OWN_METRICS_H_
#define VMPULSE_SCRAPE_OWN_METRICS_H_

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <vmpulse/vmpulse.h>

#include <string_view>
#include <vector>

#include "model/metric_set.h"
#include "model/roster.h"
#include "sources/inventory.h"

namespace vmpulse {

// Kept in a prometheus-cpp registry, and served by the same writer as the VMs' series. Not
// thread-safe.
class OwnMetrics {
 public:
  OwnMetrics();

  void CountScrape();
  void CountProblem(const Problem& problem);
  void NoteReload(bool successful);
  void NoteWebConfig(bool successful);

  MetricSet Collect(const Findings& findings, const std::vector<RosterEntry>& roster);

 private:
  using Values = std::vector<std::string_view>;

  prometheus::Counter& CounterOf(const vmpulse_family_spec& spec, const Values& values = {});
  prometheus::Gauge& GaugeOf(const vmpulse_family_spec& spec, const Values& values = {});
  void NoteSources(const Findings& findings);
  void NoteRoster(const std::vector<RosterEntry>& roster);
  void NoteProcess();

  prometheus::Registry registry_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SCRAPE_OWN_METRICS_H_
