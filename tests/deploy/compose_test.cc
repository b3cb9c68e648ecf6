// Tests compose.yaml from end to end: a JVM, the sidecar, Prometheus, Alertmanager and a webhook.
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <optional>
#include <set>

#include "deploy/fixture.h"
#include "deploy/webhook.h"
#include "support/grafana.h"
#include "support/prometheus.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

constexpr int kSpeed = 30;
constexpr const char* kPrometheus = "127.0.0.1:9090";

// The only changes to compose.yaml: images that need no registry, faster polls and a fixed subnet.
constexpr const char* kOverride = R"(
services:
  install-agent: {image: localhost/vmpulse}
  vmpulse: {image: localhost/vmpulse}
  prometheus: {image: localhost/vmpulse-test-prometheus}
  alertmanager: {image: localhost/vmpulse-test-alertmanager}
  demo:
    image: localhost/vmpulse-demo
    environment: {JAVA_TOOL_OPTIONS: "-agentpath:/vmpulse/libvmpulse_jvm.so=interval=250ms"}
networks:
  default:
    ipam: {config: [{subnet: 192.0.2.0/24, gateway: 192.0.2.1}]}
)";

class Compose : public DeployTest {
 protected:
  void SetUp() override {
    DeployTest::SetUp();
    REQUIRE_KUBERNETES();
    for (const char* folder : {"compose", "grafana", "prometheus"}) {
      std::filesystem::copy(SourcePath("deploy/") + folder, scratch_ / folder,
                            std::filesystem::copy_options::recursive);
    }
  }

  void Replace(const std::string& file, const RE2& pattern, const std::string& text) {
    std::string contents = Contents(scratch_ / file);
    ASSERT_GT(RE2::GlobalReplace(&contents, pattern, text), 0) << file;
    scratch_.Write(file, contents);
  }

  // Starts these services of the copy of compose.yaml.
  void Up(const Command& services) {
    engine_.emplace(
        Command{"podman", "system", "service", "--time=0", "unix://" + (scratch_ / "socket")});
    ASSERT_TRUE(Eventually([this] { return std::filesystem::exists(scratch_ / "socket"); }));
    OutputOf(DockerCompose(Command{"--file", scratch_.Write("override.yaml", kOverride), "up",
                                   "--detach", "--no-build", "--pull=never"} +
                           services));
  }

  Command DockerCompose(const Command& arguments) {
    return Command{"env", "DOCKER_HOST=unix://" + (scratch_ / "socket"), Tool("docker-compose"),
                   "--file", scratch_ / "compose/compose.yaml"} +
           arguments;
  }

  static void ExpectData(const std::string& file) {
    const RE2 not_in_demo(kFamiliesNotInDemo);
    std::set<std::string> queries;
    for (const std::string& query : GrafanaQueries(file)) {
      if (file.starts_with("dashboards/") && RE2::PartialMatch(query, not_in_demo)) continue;
      queries.insert(Faster(query, kSpeed));
    }
    std::cout << file << " has " << queries.size() << " queries.\n";
    EXPECT_GE(queries.size(), 10) << file;
    Eventually([&] {
      std::erase_if(queries, [](const auto& query) { return !Query(kPrometheus, query).empty(); });
      return queries.empty();
    });
    EXPECT_THAT(queries, testing::IsEmpty()) << file;
  }

 private:
  std::optional<Child> engine_;
};

TEST_F(Compose, PublishesPortsOnLoopbackOnlyAndMountsFilesThatExist) {
  const Json services =
      Json::parse(OutputOf(DockerCompose({"config", "--format=json"})))["services"];
  std::set<std::string> published;
  for (const Json& service : services) {
    for (const Json& port : service.value("ports", Json::array())) {
      published.insert(port.value("host_ip", "") + ":" + port.value("published", ""));
    }
    for (const Json& volume : service.value("volumes", Json::array())) {
      EXPECT_TRUE(volume["type"] != "bind" || std::filesystem::exists(volume["source"])) << volume;
    }
  }
  EXPECT_THAT(published, testing::ElementsAre("127.0.0.1:10137", "127.0.0.1:3000", "127.0.0.1:9090",
                                              "127.0.0.1:9093"));
}

TEST_F(Compose, TheReleasedFileWorksWithTheImage) {
  scratch_.Write("compose/compose.yaml",
                 Contents(SourcePath("tests/release/d599334/deploy/compose/compose.yaml")));
  Up({"demo", "vmpulse"});
  AwaitSeries("127.0.0.1", "vmpulse_jni_live_handles",
              {{"vm", "demo"}, {"library", "libleak.so"}, {"kind", "global"}});
  AwaitSeries("127.0.0.1", "vmpulse_compilations_total", {{"vm", "demo"}});
}

TEST_F(Compose, ALeakAndContentionReachAWebhookAndEveryQueryHasData) {
  scratch_.Write("prometheus/alerts.yml",
                 Faster(Contents(scratch_ / "prometheus/alerts.yml"), kSpeed));
  Replace("prometheus/alerts.yml", "interval: 10s", "interval: 500ms");
  Replace("compose/prometheus.yml", "15s", "500ms");
  Replace("compose/alertmanager.yml", "group_wait: 10s", "group_wait: 1s");
  Replace("compose/alertmanager.yml", "name: operator",
          "{name: operator, webhook_configs: [{url: 'http://192.0.2.1:8080/'}]}");
  Webhook webhook;
  Up({"demo", "vmpulse", "prometheus", "alertmanager"});
  const auto pid_namespace = [](const std::string& container) {
    return Podman({"exec", container, "sh", "-c", "readlink /proc/1/ns/pid"});
  };
  EXPECT_NE(pid_namespace("vmpulse-demo-1"), pid_namespace("vmpulse-vmpulse-1"));

  // The demo's other bugs may raise alerts too.
  for (const char* name : {"VmpulseJniHandleLeak", "VmpulseThreadsBlocked"}) {
    ASSERT_TRUE(Eventually([&] { return webhook.Alerts().contains(name); }, kLongTimeout)) << name;
  }
  std::map<std::string, Json> alerts = webhook.Alerts();
  EXPECT_THAT(alerts["VmpulseThreadsBlocked"]["annotations"].value("summary", ""),
              HasSubstr("DemoWorkload$Ledger.post"));
  Json& leak = alerts["VmpulseJniHandleLeak"];
  EXPECT_EQ(leak["labels"]["vm"], "demo");
  EXPECT_EQ(leak["labels"]["library"], "libleak.so");
  EXPECT_THAT(leak["annotations"].value("summary", ""), HasSubstr("libleak.so"));
  EXPECT_EQ(Query(kPrometheus, "min_over_time(up[1h]) == 1").size(), 1);
  ExpectData("dashboards/vm.json");

  // Most queries are about live VMs, but some need a dead one. So a second JVM is started beside
  // the sidecar, and killed.
  Podman({"run", "--detach", "--name=victim", "--volumes-from=vmpulse-demo-1:rw",
          "--env=VMPULSE_DIR=/segments",
          "--env=JAVA_TOOL_OPTIONS=-agentpath:/vmpulse/libvmpulse_jvm.so -XX:+PerfDisableSharedMem",
          kDemoImage});
  AwaitSeries("127.0.0.1", "vmpulse_agent_info", {{"vm", "DemoWorkload"}});
  Podman({"kill", "victim"});
  EXPECT_TRUE(
      Eventually([&] { return webhook.Alerts().contains("VmpulseVmCrashed"); }, kLongTimeout));
  ExpectData("dashboards/fleet.json");
  ExpectData("provisioning/alerting/vmpulse.yml");
}

}  // namespace
}  // namespace vmpulse::test
