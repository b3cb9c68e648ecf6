// A real Prometheus that scrapes one target.
#ifndef VMPULSE_TESTS_SUPPORT_PROMETHEUS_H_
#define VMPULSE_TESTS_SUPPORT_PROMETHEUS_H_

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <string>

#include "support/paths.h"
#include "support/promql.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Divides every duration of minutes or hours in a query, or in a file of rules, by `speed`.
inline std::string Faster(const std::string& text, int speed) {
  static const RE2 duration(R"(((?s:.*?)(?:\[|:|offset |for: ))(\d+)([mh])\b)");
  std::string result;
  re2::StringPiece rest = text;
  std::string before;
  std::string unit;
  for (int count = 0; RE2::Consume(&rest, duration, &before, &count, &unit);) {
    result += fmt::format("{}{}ms", before, count * (unit == "h" ? 3'600'000 : 60'000) / speed);
  }
  return result + std::string(rest);
}

struct PrometheusSettings {
  std::string job;  // further lines of the job's configuration
  std::string rules = "groups: []";
  std::string scrape_interval = "1s";
  std::string lookback = "5m";
  Command flags;
};

class Prometheus {
 public:
  explicit Prometheus(const std::string& target, const PrometheusSettings& settings = {})
      : child_(Command{PrometheusTool("prometheus"), "--web.listen-address=" + address_,
                       "--storage.tsdb.path=" + (folder_ / "data"),
                       "--query.lookback-delta=" + settings.lookback,
                       "--config.file=" + WriteConfiguration(target, settings)} +
               settings.flags) {}

  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] std::string Errors() const { return child_.Errors(); }

  // Asks until the query gives one series with that value.
  testing::AssertionResult Answers(const std::string& query, const std::string& value) {
    nlohmann::json result;
    if (Eventually([&] {
          result = Query(address_, query);
          return result.size() == 1 && result[0]["value"][1] == value;
        })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << query << " gave " << result << "\n" << Errors();
  }

 private:
  std::string WriteConfiguration(const std::string& target, const PrometheusSettings& settings) {
    constexpr const char* kConfiguration = R"(
global: {{evaluation_interval: 1s}}
rule_files: [{}]
scrape_configs:
  - job_name: vmpulse
    scrape_interval: {}
    static_configs: [{{targets: ["{}"]}}]
{}
)";
    return folder_.Write("prometheus.yml",
                         fmt::format(kConfiguration, folder_.Write("rules.yml", settings.rules),
                                     settings.scrape_interval, target, settings.job));
  }

  Scratch folder_;
  std::string address_ = FreeAddress();
  Child child_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_PROMETHEUS_H_
