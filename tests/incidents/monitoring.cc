#include "incidents/monitoring.h"

#include <stdexcept>

#include "support/grafana.h"

namespace vmpulse::test {
namespace {

using Json = nlohmann::json;

// A scrape every 500 ms stands for one every 20 seconds.
PrometheusSettings FastSettings() {
  std::string rules =
      Faster(Contents(SourcePath("deploy/prometheus/alerts.yml")), Monitoring::kSpeed);
  // One threshold is lowered, since a busy machine may not give a spinning thread half of a core.
  if (!RE2::Replace(&rules, R"((?s)(alert: VmpulseThreadSpinning.*?\) > )0\.5\n)", "\\10.03\n") ||
      !RE2::Replace(&rules, "interval: 10s", "interval: 1s")) {
    throw std::runtime_error("the rules no longer have the text that is to be replaced");
  }
  return {.rules = rules,
          .scrape_interval = "500ms",
          .lookback = fmt::format("{}ms", 5 * 60'000 / Monitoring::kSpeed)};
}

}  // namespace

Monitoring::Monitoring(const std::string& segments)
    : dashboard_(Json::parse(Contents(SourcePath("deploy/grafana/dashboards/vm.json")))),
      exporter_(Searching(segments, no_perfdata_.path())),
      prometheus_(exporter_.address(), FastSettings()) {}

Json Monitoring::Ask(const std::string& query) const {
  return Query(prometheus_.address(), Faster(query, kSpeed));
}

std::string Monitoring::FirstRow(const std::string& panel, const std::string& vm) const {
  for (const Json& candidate : dashboard_.at("panels")) {
    if (candidate.at("title") != panel || !candidate.contains("targets")) continue;
    const Json rows = Ask(WithVariables(candidate.at("targets").at(0).at("expr"), vm));
    return rows.empty() || rows[0]["value"][1] == "0" ? "" : rows[0]["metric"].value("place", "");
  }
  throw std::runtime_error("the dashboard has no panel " + panel);
}

std::string Monitoring::Firing(const std::string& alert, const std::string& vm) const {
  std::string summaries;
  for (const Json& active : Get("alerts").value("alerts", Json::array())) {
    const Json& labels = active.at("labels");
    if (active.at("state") == "firing" && labels.at("alertname") == alert &&
        labels.value("vm", "") == vm) {
      summaries += active.at("annotations").value("summary", "") + "\n";
    }
  }
  return summaries;
}

std::vector<std::string> Monitoring::RuleErrors() const {
  std::vector<std::string> errors;
  const Json rules = Get("rules");
  for (const Json& group : rules.at("groups")) {
    for (const Json& rule : group.at("rules")) {
      if (rule.at("health") == "ok") continue;
      errors.push_back(rule.value("name", "") + ": " + rule.value("lastError", ""));
    }
  }
  return errors;
}

Json Monitoring::Get(const std::string& path) const {
  const Reply reply = HttpClient().Request("http://" + prometheus_.address() + "/api/v1/" + path);
  return reply.status == 200 ? Json::parse(reply.body).at("data") : Json::object();
}

}  // namespace vmpulse::test
