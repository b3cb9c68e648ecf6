// The pods that the manifests make, run by podman.
#include <re2/re2.h>

#include "deploy/cluster.h"

namespace vmpulse::test {
namespace {

const Labels kLeakInPod = {{"vm", "web-shop"}, {"library", "libleak.so"}, {"kind", "global"}};

class Pod : public ClusterTest {
 protected:
  std::string Start(const Json& workload, const std::string& lines) {
    const Result result = cluster_->Apply(workload, lines);
    EXPECT_EQ(result.status, 0) << result.errors;
    return cluster_->Play(cluster_->CreatePod("deployment/shop", "shop"));
  }

  // Runs Prometheus with the shipped configuration, and returns the labels of the query's one
  // series.
  Json Discovered(const std::string& query) {
    std::string config = Contents(SourcePath("deploy/prometheus/kubernetes.yml"));
    RE2::GlobalReplace(&config, "role: pod",
                       "role: pod, kubeconfig_file: " + cluster_->kubeconfig());
    RE2::Replace(&config, R"(\[alerts.yml, pods.yml\])",
                 "[" + SourcePath("deploy/prometheus/pods.yml") + "]");
    const Child prometheus(
        {Tool("prometheus"), "--web.listen-address=127.0.0.1:9090",
         "--storage.tsdb.path=" + (scratch_ / "data"),
         "--config.file=" +
             scratch_.Write("prometheus.yml", config + "global: {scrape_interval: 1s}")});
    Json series;
    EXPECT_TRUE(Eventually([&] { return (series = Query("127.0.0.1:9090", query)).size() == 1; }))
        << prometheus.Errors();
    return series[0]["metric"];
  }

  // Starts the DaemonSet's container, waits for its liveness probe, and returns its address.
  std::string StartDaemonSet() {
    const Result result = cluster_->Apply({}, "resources: [vmpulse/node]", {"--namespace=vmpulse"});
    EXPECT_EQ(result.status, 0) << result.errors;
    const Json pod = cluster_->CreatePod("daemonset/vmpulse", "vmpulse");

    // This podman ignores hostPID in a manifest.
    EXPECT_EQ(pod["spec"]["hostPID"], true);
    const Json& container = pod["spec"]["containers"][0];
    const Json& security = container["securityContext"];
    Command run = {"run",
                   "--detach",
                   "--name=node",
                   "--pid=host",
                   "--read-only",
                   "--cap-drop=all",
                   "--user=" + security["runAsUser"].dump(),
                   "--volume=" + scratch_.Write("empty", "") + ":/etc/vmpulse/vmpulse.yml"};
    for (const std::string name : security["capabilities"]["add"])
      run.push_back("--cap-add=" + name);
    Podman(run + Command{container["image"].get<std::string>()} + container["args"].get<Command>());
    const Command probe = Command{"podman", "exec", "node"} +
                          container["livenessProbe"]["exec"]["command"].get<Command>();
    EXPECT_TRUE(Eventually([&] { return Execute(probe).status == 0; }));
    return cluster_->MarkRunning(pod, "node");
  }

  static std::string ExporterPid() {
    return Execute({"podman", "exec", "pod-vmpulse", "sh", "-c", "pidof vmpulse"}).output;
  }
};

TEST_F(Pod, AJvmOfAnyUserIsServedWithItsOwnOptionsAndFoundByPrometheus) {
  const std::string address = Start(Shop(R"({
    "securityContext": {"runAsUser": 1234, "runAsGroup": 4321},
    "env": [{"name": "JAVA_TOOL_OPTIONS", "value": "-XX:+UseSerialGC"}]})"_json),
                                    "components: [vmpulse/agent, vmpulse/native]");
  AwaitSeries(address, "vmpulse_jni_live_handles", kLeakInPod);
  const Samples samples = AwaitSeries(address, "jvm_gc_collection_seconds_count", {{"gc", "Copy"}});
  EXPECT_EQ(samples.Sum("vmpulse_exporter_unreadable_files"), 0);
  EXPECT_THAT(samples.Select("vmpulse_agent_errors_total"), testing::IsEmpty());
  EXPECT_EQ(Discovered("vmpulse_vm_up == 1"), Json({{"__name__", "vmpulse_vm_up"},
                                                    {"instance", address + ":10137"},
                                                    {"job", "vmpulse"},
                                                    {"namespace", "shop"},
                                                    {"pod", "pod"},
                                                    {"vm", "web-shop"},
                                                    {"pid", "1"}}));

  Podman({"kill", "pod-java"});
  Podman({"start", "pod-java"});
  const std::string name = "vmpulse_vm_predecessor_clean_exit";
  EXPECT_EQ(AwaitSeries(address, name).Text(name), "0");
}

TEST_F(Pod, TheSidecarOutlivesItsExporterAndStopsWhenAsked) {
  const std::string address = Start(Shop(), "components: [vmpulse/agent]");
  AwaitSeries(address, "vmpulse_vm_up");
  const std::string first = ExporterPid();
  Podman({"exec", "pod-vmpulse", "sh", "-c", "kill -SEGV " + first});
  EXPECT_TRUE(
      Eventually([&] { return !ExporterPid().empty() && ExporterPid() != first; }, kLongTimeout));
  AwaitSeries(address, "vmpulse_vm_up");
  EXPECT_EQ(Podman({"container", "inspect", "pod-vmpulse", "--format={{.RestartCount}}"}), "0");
  Podman({"stop", "pod-vmpulse"});
  EXPECT_EQ(Podman({"wait", "pod-vmpulse"}), "0");
}

TEST_F(Pod, AnInvalidConfigurationDoesNotEndTheSidecar) {
  cluster_->Edit("settings/vmpulse.yml", "wrong: 1");
  Start(Shop(), "components: [vmpulse/agent]");
  EXPECT_TRUE(Eventually(
      [] {
        return Occurrences(Execute({"podman", "logs", "pod-vmpulse"}).errors, "unknown key") >= 2;
      },
      kLongTimeout));
  EXPECT_EQ(Podman({"container", "inspect", "pod-vmpulse",
                    "--format={{.State.Status}} {{.RestartCount}}"}),
            "running 0");
}

TEST_F(Pod, TheMinimalSettingAndAgentOptionsTakeEffect) {
  cluster_->Edit("settings/vmpulse.yml", Contents(SourcePath("deploy/minimal.yml")));
  cluster_->Set("agent_flag",
                "-agentpath:/vmpulse/libvmpulse_jvm.so=dir=/vmpulse/segments,interval=2s");
  const std::string address = Start(Shop(), "components: [vmpulse/agent]");
  const Samples samples = AwaitSeries(address, "vmpulse_agent_poll_interval_seconds");
  EXPECT_EQ(samples.Text("vmpulse_agent_poll_interval_seconds"), "2");
  EXPECT_EQ(samples.Text("jvm_threads_current"), "absent");
}

TEST_F(Pod, AnUntouchedJvmIsServed) {
  const std::string address = Start(Shop(), "components: [vmpulse/untouched]");
  const Samples samples = AwaitSeries(address, "vmpulse_compilations_total", {{"vm", "web-shop"}});
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
  EXPECT_GT(samples.Number("vmpulse_process_threads"), 1);
  EXPECT_EQ(samples.Text("vmpulse_agent_info"), "absent");
}

TEST_F(Pod, WithSharedPidsTheAgentAndTheJvmsOwnCountersAreOneVm) {
  const std::string address = Start(Shop(), "components: [vmpulse/agent, vmpulse/share-pids]");
  AwaitSeries(address, "vmpulse_jni_live_handles", kLeakInPod);
  const Samples samples = AwaitSeries(address, "vmpulse_compilations_total", {{"vm", "web-shop"}});
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
}

TEST_F(Pod, TheReleasedComponentsWorkWithTheImage) {
  cluster_->UseManifests("tests/release/d599334/deploy/kubernetes");
  const std::string address = Start(Shop(), "components: [vmpulse/agent, vmpulse/share-pids]");
  AwaitSeries(address, "vmpulse_jni_live_handles", kLeakInPod);
  AwaitSeries(address, "vmpulse_compilations_total", {{"vm", "web-shop"}});
  Podman({"stop", "pod-vmpulse"});
  EXPECT_EQ(Podman({"wait", "pod-vmpulse"}), "0");
  AwaitSeries(StartDaemonSet(), "vmpulse_vm_up", {{"vm", "web-shop"}});
}

// Strimzi adds a template's entries to its pod as they are, and Kafka's script passes KAFKA_OPTS to
// the JVM.
TEST_F(Pod, WithStrimzisTemplateTheAgentLoadsFromTheImageAndTheDaemonSetServesIt) {
  Json added = FromYaml(Contents(SourcePath("deploy/kubernetes/pod/strimzi.yaml")))["template"];
  Json workload = Shop(added["kafkaContainer"]);
  workload["spec"]["template"]["spec"].merge_patch(added["pod"]);
  const Result result = cluster_->Apply(workload, "");
  ASSERT_EQ(result.status, 0) << result.errors;

  const Json container =
      cluster_->Get({"deployment/shop"})["spec"]["template"]["spec"]["containers"][0];
  const std::string path = container["volumeMounts"][0]["mountPath"];
  EXPECT_THAT(path, testing::StartsWith("/mnt/"));  // Strimzi allows no other
  Podman({"run", "--detach", "--user=1001", "--read-only",
          std::string("--mount=type=image,source=") + kImage + ",destination=" + path,
          "--env=JAVA_TOOL_OPTIONS=" + container["env"][0].value("value", ""), kDemoImage});
  AwaitSeries(StartDaemonSet(), "vmpulse_jni_live_handles",
              {{"library", "libleak.so"}, {"kind", "global"}});
}

TEST_F(Pod, TheDaemonSetServesAnotherUsersContainerUnderItsId) {
  const std::string id = Podman({"run", "--detach", "--env=VMPULSE_NAME=elsewhere", kDemoImage});
  const std::string address = StartDaemonSet();
  const Labels jvm = {{"vm", "elsewhere"}, {"pid", "1"}, {"container_id", id}};
  const Samples samples = AwaitSeries(address, "vmpulse_process_open_fds", jvm);
  EXPECT_EQ(samples.Text("vmpulse_vm_up", jvm), "1");

  const Json labels = Discovered("vmpulse_vm_up{vm='elsewhere'}");
  EXPECT_EQ(labels["node"], "node-1");
  EXPECT_FALSE(labels.contains("pod"));
}

}  // namespace
}  // namespace vmpulse::test
