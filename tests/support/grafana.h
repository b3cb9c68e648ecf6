// Extracts the PromQL queries from the files for Grafana.
#ifndef VMPULSE_TESTS_SUPPORT_GRAFANA_H_
#define VMPULSE_TESTS_SUPPORT_GRAFANA_H_

#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <set>
#include <string>
#include <string_view>

#include "support/paths.h"

namespace vmpulse::test {

// The families that the Compose demo may lack. RealPrometheus.HasDataForTheQueriesThatTheDemoLacks
// covers the dashboards' queries of them.
inline constexpr const char* kFamiliesNotInDemo =
    "vmpulse_(deadlocked_threads|resource_wait|virtual_thread|container_|estimated_(busy|live)|"
    "(site_)?class_loaders|heap_|gc_freed|runtime_info)";

// Gives Grafana's variables values. `vm` is a regular expression.
inline std::string WithVariables(std::string query, const std::string& vm = ".+") {
  RE2::GlobalReplace(&query, R"(\$__(rate_interval|interval|range))", "10m");
  RE2::GlobalReplace(&query, R"(\$(job|instance)\b)", ".+");
  constexpr std::string_view kVm = "${vm:regex}";
  for (size_t at = 0; (at = query.find(kVm, at)) != std::string::npos;)
    query.replace(at, kVm.size(), vm);
  return query;
}

inline void CollectQueries(const YAML::Node& node, std::set<std::string>& queries,
                           const std::string& vm) {
  if (node.IsSequence()) {
    for (const YAML::Node& item : node) CollectQueries(item, queries, vm);
  }
  if (!node.IsMap()) return;
  for (const auto& entry : node) CollectQueries(entry.second, queries, vm);
  if (node["expr"]) queries.insert(WithVariables(node["expr"].Scalar(), vm));
}

// Returns every `expr` in a dashboard or a file of rules under deploy/grafana, with Grafana's
// variables replaced by values.
inline std::set<std::string> GrafanaQueries(const std::string& file, const std::string& vm = ".+") {
  std::set<std::string> queries;
  CollectQueries(YAML::LoadFile(SourcePath("deploy/grafana/" + file)), queries, vm);
  return queries;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_GRAFANA_H_
