// The vmpulse_exporter_* families.
#ifndef VMPULSE_SCRAPE_OWN_METRICS_H_
#define VMPULSE_SCRAPE_OWN_METRICS_H_

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <vmpulse/vmpulse.h>

#include <string_view>
#include <vector>

#include "discovery/inventory.h"
#include "model/metric_set.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse {

// The values are kept in a prometheus-cpp registry, and written by the same code as the VMs'
// series. Not thread-safe.
class OwnMetrics {
 public:
  OwnMetrics();

  void CountScrape();
  void CountError(const PathError& error);
  void RecordReload(bool successful);
  void RecordWebConfigReload(bool successful);

  MetricSet Collect(const SearchResult& result, const std::vector<ListedVm>& vms);

 private:
  using Values = std::vector<std::string_view>;

  prometheus::Counter& CounterOf(const vmpulse_family_spec& spec, const Values& values = {});
  prometheus::Gauge& GaugeOf(const vmpulse_family_spec& spec, const Values& values = {});
  void RecordSources(const SearchResult& result);
  void RecordVms(const std::vector<ListedVm>& vms);
  void RecordProcess();

  prometheus::Registry registry_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SCRAPE_OWN_METRICS_H_
