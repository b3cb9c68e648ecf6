// Extracts the PromQL queries from the files for Grafana.
#ifndef VMPULSE_TESTS_SUPPORT_GRAFANA_H_
#define VMPULSE_TESTS_SUPPORT_GRAFANA_H_

#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <set>
#include <string>

#include "support/paths.h"

namespace vmpulse::test {

// The families that the Compose demo may lack. RealPrometheus.HasDataForTheQueriesThatTheDemoLacks
// covers the dashboards' queries of them.
inline constexpr const char* kFamiliesNotInDemo =
    "vmpulse_(deadlocked_threads|resource_wait|virtual_thread|container_|estimated_(busy|live)|"
    "(site_)?class_loaders)";

// Gives Grafana's variables values. `vm` is a regular expression.
inline std::string WithVariables(std::string query, const std::string& vm = ".+") {
  RE2::GlobalReplace(&query, R"(\$__(rate_interval|interval|range))", "10m");
  RE2::GlobalReplace(&query, R"(\$(job|instance)\b)", ".+");
  RE2::GlobalReplace(&query, R"(\$vm\b)", vm);
  return query;
}

inline void CollectQueries(const YAML::Node& node, std::set<std::string>& queries) {
  if (node.IsSequence()) {
    for (const YAML::Node& item : node) CollectQueries(item, queries);
  }
  if (!node.IsMap()) return;
  for (const auto& entry : node) CollectQueries(entry.second, queries);
  if (node["expr"]) queries.insert(WithVariables(node["expr"].Scalar()));
}

// Returns every `expr` in a dashboard or a file of rules under deploy/grafana, with Grafana's
// variables replaced by values.
inline std::set<std::string> GrafanaQueries(const std::string& file) {
  std::set<std::string> queries;
  CollectQueries(YAML::LoadFile(SourcePath("deploy/grafana/" + file)), queries);
  return queries;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_GRAFANA_H_
