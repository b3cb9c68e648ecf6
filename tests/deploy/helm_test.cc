// Installs the chart into a real kube-apiserver.
#include "deploy/cluster.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class Chart : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    REQUIRE(access(helm_.c_str(), X_OK) == 0, "Helm from conda-forge");
    if (!cluster_) return;
    cluster_->Define("monitoring.coreos.com/v1", "PodMonitor");
    cluster_->Define("monitoring.coreos.com/v1", "PrometheusRule");
  }

  Result Install(const std::string& values, const Command& flags = {}) {
    return Execute(Command{"env", "HOME=" + scratch_.path(), helm_, "upgrade", "--install",
                           "vmpulse", SourcePath("deploy/helm/vmpulse"), "--namespace=monitoring",
                           "--create-namespace", "--kubeconfig", cluster_->kubeconfig(), "--values",
                           scratch_.Write("values.yaml", values)} +
                   flags);
  }

  Json Installed(const std::string& name) {
    return cluster_->Get({name, "--namespace=monitoring"});
  }

  std::map<std::string, Json> InstalledAlerts() {
    const Json spec = Installed("prometheusrule/vmpulse")["spec"];
    OutputOf(
        {PrometheusTool("promtool"), "check", "rules", scratch_.Write("rules.yml", spec.dump())});
    std::map<std::string, Json> alerts;
    for (const Json& group : spec["groups"]) {
      for (const Json& rule : group["rules"]) alerts[rule.value("alert", "")] = rule;
    }
    return alerts;
  }

 private:
  std::string helm_ = CachePath("helm-4/bin/helm");
};

TEST_F(Chart, ByDefaultInstallsWhatTheManifestsDoAndTheDashboards) {
  const Result result = Install(
      "{image: {repository: localhost/vmpulse, tag: latest}, rules: {runbookUrl: docs/alerts.md}}");
  ASSERT_EQ(result.status, 0) << result.errors;
  ASSERT_EQ(cluster_->Apply({}, "resources: [vmpulse/operator]").status, 0);
  ASSERT_EQ(cluster_->Apply({}, "resources: [vmpulse/node]", {"--namespace=vmpulse"}).status, 0);

  for (const char* name : {"podmonitor/vmpulse", "prometheusrule/vmpulse"}) {
    EXPECT_EQ(Json::diff(Installed(name)["spec"], cluster_->Get({name})["spec"]), Json::array());
  }
  Json pod =
      cluster_->Get({"daemonset/vmpulse", "--namespace=vmpulse"})["spec"]["template"]["spec"];
  pod["containers"][0]["image"] = "localhost/vmpulse:latest";
  pod["volumes"][0]["configMap"]["name"] = "vmpulse";
  EXPECT_EQ(Installed("daemonset/vmpulse")["spec"]["template"]["spec"], pod);

  for (const std::string name : {"execution", "fleet", "vm"}) {
    Json map = Installed("configmap/vmpulse-" + name + "-dashboard");
    EXPECT_EQ(map["metadata"]["labels"]["grafana_dashboard"], "1");
    EXPECT_EQ(Json::parse(map["data"].value("vmpulse-" + name + ".json", "")),
              Json::parse(Contents(SourcePath("deploy/grafana/dashboards/" + name + ".json"))));
  }
}

TEST_F(Chart, ThresholdsLabelsTheRunbookAndSettingsAreValues) {
  const Result result = Install(R"(
labels: {release: stack}
image: {repository: localhost/vmpulse, tag: 20261231, digest: "sha256:0a", pullPolicy: Never}
daemonSet: {settings: {vms: {series_limit: 5000000, rename: [{match: 'A$$B', name: a}]}}}
podMonitor: {interval: 30s}
rules: {runbookUrl: "https://wiki.example/a?b=$1", labels: {team: java}}
alerts:
  VmpulseHeapFilling: {for: 1h, severity: page, labels: {team: heap}}
  VmpulseOffHeapGrowth: {above: 268435456}
  VmpulseVmHung: {above: 0}
  VmpulseThreadsBlocked: {enabled: false}
)",
                                {"--set=alerts.VmpulseGcTimeHigh.above=0.25"});
  ASSERT_EQ(result.status, 0) << result.errors;
  std::map<std::string, Json> alerts = InstalledAlerts();
  EXPECT_FALSE(alerts.contains("VmpulseThreadsBlocked"));
  EXPECT_THAT(alerts["VmpulseGcTimeHigh"].value("expr", ""), testing::EndsWith(") > 0.25"));
  EXPECT_THAT(alerts["VmpulseOffHeapGrowth"].value("expr", ""), testing::EndsWith(") > 268435456"));
  EXPECT_THAT(alerts["VmpulseVmHung"].value("expr", ""), testing::EndsWith(") > 0"));
  EXPECT_EQ(alerts["VmpulseHeapFilling"]["for"], "1h");
  EXPECT_EQ(alerts["VmpulseHeapFilling"]["labels"], Json({{"severity", "page"}, {"team", "heap"}}));
  EXPECT_EQ(alerts["VmpulseDeadlock"]["labels"],
            Json({{"severity", "critical"}, {"team", "java"}}));
  EXPECT_EQ(alerts["VmpulseDeadlock"]["annotations"]["runbook_url"],
            "https://wiki.example/a?b=$1#vmpulsedeadlock");

  for (const char* name : {"podmonitor/vmpulse", "prometheusrule/vmpulse", "daemonset/vmpulse"}) {
    EXPECT_EQ(Installed(name)["metadata"]["labels"]["release"], "stack");
  }
  EXPECT_EQ(Installed("podmonitor/vmpulse")["spec"]["podMetricsEndpoints"][1]["interval"], "30s");
  EXPECT_THAT(Installed("daemonset/vmpulse").dump(),
              HasSubstr(R"(localhost/vmpulse:20261231@sha256:0a","imagePullPolicy":"Never")"));
  const std::string settings = Installed("configmap/vmpulse")["data"]["vmpulse.yml"];
  EXPECT_THAT(settings, HasSubstr("A$$B"));
  OutputOf(Vmpulse({"check-config", "--config.file", scratch_.Write("vmpulse.yml", settings)}));
}

TEST_F(Chart, AKeyWithNothingUnderItCountsAsEmpty) {
  const Result result = Install(R"(
fullnameOverride: vms
image: {repository: "localhost:5000/vmpulse"}
labels:
alerts:
rules: {labels: }
dashboards: {labels: , annotations: }
daemonSet: {settings: , podLabels: , podAnnotations: , tolerations: }
)");
  ASSERT_EQ(result.status, 0) << result.errors;
  EXPECT_THAT(Installed("prometheusrule/vms").dump(), HasSubstr("VmpulseDeadlock"));
}

TEST_F(Chart, AMistakeInTheValuesIsNamed) {
  const std::string no_daemon_set = "daemonSet: {enabled: false}\n";
  for (const auto& [values, message] : std::map<std::string, std::string>{
           {"{}", "Set image.repository"},
           {no_daemon_set + "alerts: {VmpulseGcHigh: {above: 1}}", "no alert named VmpulseGcHigh"},
           {no_daemon_set + "alerts: {VmpulseGcTimeHigh: {threshold: 1}}", "threshold"},
           {no_daemon_set + "alerts: {VmpulseGcTimeHigh: {above: 20%}}", "above"},
           {"image: {repository: 'localhost:5000/vmpulse:1'}", "Put that in image.tag"},
           {no_daemon_set + "alerts: {VmpulseGcTimeHigh: {for: 30s1m}}", "for"},
           {no_daemon_set + "rules: {labels: {severity: page}}", "alerts.NAME.severity"},
           {no_daemon_set + "runbookUrl: x", "runbookUrl"}}) {
    const Result result = Install(values);
    EXPECT_NE(result.status, 0) << values;
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
  ASSERT_EQ(Install(no_daemon_set).status, 0);
  EXPECT_FALSE(InstalledAlerts()["VmpulseDeadlock"]["annotations"].contains("runbook_url"));
}

}  // namespace
}  // namespace vmpulse::test
