// The exporter, and a Prometheus with the shipped rules and dashboards. All their durations are
// divided by kSpeed.
#ifndef VMPULSE_TESTS_INCIDENTS_MONITORING_H_
#define VMPULSE_TESTS_INCIDENTS_MONITORING_H_

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/exporter.h"
#include "support/prometheus.h"
#include "support/scratch.h"

namespace vmpulse::test {

class Monitoring {
 public:
  static constexpr int kSpeed = 40;

  explicit Monitoring(const std::string& segments);

  // Whether the query has any result.
  [[nodiscard]] bool Finds(const std::string& query) const { return !Ask(query).empty(); }
  [[nodiscard]] nlohmann::json Ask(const std::string& query) const;

  // The place in the first row of a panel of the VM dashboard, or "" if no row is above 0.
  [[nodiscard]] std::string FirstRow(const std::string& panel, const std::string& vm) const;

  // The summaries of a VM's alerts of this name that are firing, a line each.
  [[nodiscard]] std::string Firing(const std::string& alert, const std::string& vm) const;

  // The errors of the rules' last evaluations.
  [[nodiscard]] std::vector<std::string> RuleErrors() const;

 private:
  [[nodiscard]] nlohmann::json Get(const std::string& path) const;

  nlohmann::json dashboard_;
  Scratch no_perfdata_;
  Exporter exporter_;
  Prometheus prometheus_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_INCIDENTS_MONITORING_H_
