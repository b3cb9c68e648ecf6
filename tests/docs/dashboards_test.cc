// What the dashboards must have for Grafana, which the tests cannot run.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

class Dashboard : public testing::TestWithParam<std::string> {
 protected:
  nlohmann::json dashboard_ = nlohmann::json::parse(
      Contents(SourcePath("deploy/grafana/dashboards/" + GetParam() + ".json")));
};

// Grafana's $__rate_interval is at least four times the query's `interval`, or else a minute. A
// rate needs two samples in its window.
TEST_P(Dashboard, EveryRateSpansFourScrapesAtPrometheusDefaultInterval) {
  int rates = 0;
  for (const auto& panel : dashboard_["panels"]) {
    for (const auto& target : panel.value("targets", nlohmann::json::array())) {
      const std::string query = target["expr"];
      EXPECT_THAT(query, Not(testing::ContainsRegex(R"(\[([0-9]|\$__interval))")));
      if (query.find("$__rate_interval") == std::string::npos) continue;
      EXPECT_EQ(target.value("interval", ""), "1m") << panel["title"];
      ++rates;
    }
  }
  EXPECT_GE(rates, 10);
}

// The manual promises Grafana 11, whose version is 39, and Compose has 12.1, which knows up to 41.
TEST_P(Dashboard, HasASchemaVersionThatGrafana11Knows) {
  EXPECT_LE(dashboard_["schemaVersion"], 39);
}

INSTANTIATE_TEST_SUITE_P(, Dashboard, testing::Values("execution", "fleet", "vm"));

}  // namespace
}  // namespace vmpulse::test
