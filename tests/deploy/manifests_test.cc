// Applies the manifests to a real kube-apiserver, and checks the objects that result.
#include "deploy/cluster.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

const std::string kAgentFlag = " -agentpath:/vmpulse/libvmpulse_jvm.so=dir=/vmpulse/segments";

class Manifests : public ClusterTest {
 protected:
  // Applies the workload as it was, and then with the component. Returns the JVM's variables.
  Labels Upgrade(const Json& workload, const std::string& lines, const Command& flags = {}) {
    const std::string name = workload["kind"].get<std::string>() + "/shop";
    for (const std::string& step : {std::string(), lines}) {
      const Result result = cluster_->Apply(workload, step, flags);
      EXPECT_EQ(result.status, 0) << result.errors;
    }
    pod_ = cluster_->Get({name})["spec"]["template"];
    OutputOf(cluster_->Kubectl({"delete", name}));
    Labels variables;
    for (const Json& entry : pod_["spec"]["containers"][0].value("env", Json::array())) {
      variables[entry["name"]] = entry.value("value", entry.dump());
    }
    return variables;
  }

  Json pod_;
};

TEST_F(Manifests, EachComponentMeetsTheRestrictedPolicyAndSetsNoUser) {
  for (const char* kind : {"Deployment", "StatefulSet"}) {
    for (const std::string components :
         {"agent", "agent-java-options", "untouched", "agent, vmpulse/share-pids"}) {
      SCOPED_TRACE(kind + (" with " + components));
      Json workload = Shop();
      workload["kind"] = kind;
      Labels variables = Upgrade(workload, "components: [vmpulse/" + components + "]");
      EXPECT_THAT(variables["VMPULSE_NAME"], HasSubstr("app.kubernetes.io/name"));
      EXPECT_EQ(
          Occurrences(variables["JAVA_TOOL_OPTIONS"] + variables["_JAVA_OPTIONS"], kAgentFlag),
          components == "untouched" ? 0 : 1);
      EXPECT_EQ(pod_["spec"]["containers"][0]["name"], "java");
      EXPECT_EQ(pod_["spec"]["containers"][1]["name"], "vmpulse");
      EXPECT_THAT(pod_.dump(), Not(testing::ContainsRegex("runAsUser|runAsGroup|fsGroup|Probe")));
    }
  }
  const Json unrestricted = Shop({{"securityContext", nullptr}});
  EXPECT_THAT(cluster_->Apply(unrestricted, "").errors, HasSubstr("would violate PodSecurity"));
}

TEST_F(Manifests, JavaOptionsThatThePodHasAreKept) {
  const std::string own = "-Xmx$(HEAP) -Da='b  c'";
  Json container = R"({"env": [{"name": "MY_JAVA_TOOL_OPTIONS", "value": "other"},
                               {"name": "JDK_JAVA_OPTIONS", "value": "-Dj"}]})"_json;
  container["env"].push_back({{"name", "JAVA_TOOL_OPTIONS"}, {"value", own}});
  for (const char* way : {"--server-side=false", "--server-side=true"}) {
    Labels variables = Upgrade(Shop(container), "components: [vmpulse/agent]", {way});
    EXPECT_EQ(variables["JAVA_TOOL_OPTIONS"], own + kAgentFlag) << way;
    EXPECT_EQ(variables["MY_JAVA_TOOL_OPTIONS"], "other");
  }

  Labels variables = Upgrade(Shop(container), "components: [vmpulse/agent-java-options]");
  EXPECT_EQ(variables["JAVA_TOOL_OPTIONS"], own);
  EXPECT_EQ(variables["JDK_JAVA_OPTIONS"], "-Dj");
  EXPECT_EQ(variables["_JAVA_OPTIONS"], kAgentFlag);
}

TEST_F(Manifests, JavaOptionsThatCannotBeAddedToAreRefused) {
  const Json from_secret = R"({"env": [{"name": "JAVA_TOOL_OPTIONS",
      "valueFrom": {"secretKeyRef": {"name": "own", "key": "options"}}}]})"_json;
  const Json from_map = R"({"envFrom": [{"configMapRef": {"name": "own"}}]})"_json;
  for (const auto& [container, message] :
       {std::pair(from_secret, "may not be specified when `value` is not empty"),
        std::pair(from_map, "with-envFrom-use-agent-java-options")}) {
    const Result refused = cluster_->Apply(Shop(container), "components: [vmpulse/agent]");
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.errors, HasSubstr(message));
    EXPECT_EQ(Upgrade(Shop(container), "components: [vmpulse/agent-java-options]")["_JAVA_OPTIONS"],
              kAgentFlag);
  }
}

TEST_F(Manifests, ANullKeyFailsTheBuildAndNotTheJvm) {
  for (const std::string list : {"spec/containers/0/env", "spec/containers/0/volumeMounts",
                                 "spec/initContainers", "spec/volumes", "metadata/annotations"}) {
    Json workload = Shop();
    workload[Json::json_pointer("/spec/template/" + list)] = nullptr;
    const Result result = cluster_->Apply(workload, "components: [vmpulse/agent]");
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("remove-null-keys"), HasSubstr(list)));
  }
}

TEST_F(Manifests, AGuaranteedPodStaysOne) {
  const Json workload = Shop(R"({"resources": {"limits": {"cpu": "1", "memory": "1Gi"}}})"_json);
  ASSERT_EQ(cluster_->Apply(workload, "components: [vmpulse/agent]").status, 0);
  static_cast<void>(cluster_->CreatePod("deployment/shop", "shop"));
  EXPECT_EQ(cluster_->Get({"pod/pod"})["status"]["qosClass"], "Guaranteed");
}

TEST_F(Manifests, ThePodsOtherContainersAndVolumesStay) {
  Json workload = Shop(R"({"volumeMounts": [{"name": "data", "mountPath": "/data"}]})"_json);
  Json& spec = workload["spec"]["template"]["spec"];
  spec["volumes"] = R"([{"name": "data", "emptyDir": {}}])"_json;
  spec["initContainers"] = spec["containers"];
  spec["initContainers"][0]["name"] = "migrate";
  spec["containers"].push_back(spec["containers"][0]);
  spec["containers"][1]["name"] = "proxy";
  cluster_->Set("container", "java");
  Upgrade(workload, "components: [vmpulse/agent]");
  EXPECT_EQ(pod_["spec"]["volumes"].size(), 2);
  EXPECT_EQ(pod_["spec"]["initContainers"].size(), 2);
  EXPECT_EQ(pod_["spec"]["containers"][0]["volumeMounts"].size(), 2);
  EXPECT_THAT(pod_["spec"]["containers"][1].dump(), Not(HasSubstr("agentpath")));
}

TEST_F(Manifests, ANativeSidecarIsTheLastInitContainerInAnyOrderOfComponents) {
  for (const std::string components :
       {"agent, vmpulse/share-pids, vmpulse/native", "agent, vmpulse/native, vmpulse/share-pids",
        "untouched, vmpulse/native"}) {
    SCOPED_TRACE(components);
    Upgrade(Shop(), "components: [vmpulse/" + components + "]");
    EXPECT_EQ(pod_["spec"]["containers"].size(), 1);
    const Json& sidecar = pod_["spec"]["initContainers"].back();
    EXPECT_EQ(sidecar["name"], "vmpulse");
    EXPECT_EQ(sidecar["restartPolicy"], "Always");
    EXPECT_EQ(sidecar["args"].back(), "--path.containers");
  }
}

TEST_F(Manifests, ThePodToPasteIsWhatTheComponentsMake) {
  Json workload = Shop();
  Json& pasted = workload["spec"]["template"]["spec"];
  const Json own = pasted["containers"][0];
  pasted = FromYaml(Contents(SourcePath("deploy/kubernetes/pod/pod.yaml")))["spec"];
  pasted["containers"][0].merge_patch(own);
  Upgrade(workload, "");
  Json expected = pod_["spec"];
  expected["containers"][0]["env"][1]["value"] =
      " " + expected["containers"][0]["env"][1].value("value", "");
  Upgrade(Shop(), "components: [vmpulse/agent, vmpulse/native]");
  EXPECT_EQ(pod_["spec"], expected);
}

// The kubelet expands a variable's value, but not what valueFrom gives.
TEST_F(Manifests, TheConfigurationIsInNoValueThatTheKubeletExpands) {
  const std::string settings = "vms: {rename: [{match: 'Outer$$Inner', name: '$(HOME)'}]}\n";
  cluster_->Edit("settings/vmpulse.yml", settings);
  Upgrade(Shop(), "components: [vmpulse/agent]");
  EXPECT_EQ(pod_["metadata"]["annotations"]["vmpulse/settings"], settings + "\n");
  EXPECT_THAT(pod_["spec"].dump(), AllOf(Not(HasSubstr("$$")), Not(HasSubstr("$("))));
}

TEST_F(Manifests, APodsOwnSettingsFollowTheFiles) {
  cluster_->Edit("settings/vmpulse.yml", "labels: {team: a}");
  Json workload = Shop();
  workload["spec"]["template"]["metadata"]["annotations"]["vmpulse/settings"] = "vms: {}";
  Upgrade(workload, "components: [vmpulse/agent]");
  EXPECT_EQ(pod_["metadata"]["annotations"]["vmpulse/settings"], "labels: {team: a}\nvms: {}");
}

TEST_F(Manifests, TheOperatorsObjectsAreWellFormedAndJoinTheDaemonSetToPods) {
  cluster_->Define("monitoring.coreos.com/v1", "PodMonitor");
  cluster_->Define("monitoring.coreos.com/v1", "PrometheusRule");
  ASSERT_EQ(cluster_->Apply({}, "resources: [vmpulse/operator]").status, 0);
  const Json spec = cluster_->Get({"prometheusrule/vmpulse"})["spec"];
  EXPECT_THAT(OutputOf({PrometheusTool("promtool"), "check", "rules",
                        scratch_.Write("rules.yml", spec.dump())}),
              HasSubstr("SUCCESS"));
  EXPECT_EQ(spec["groups"].back(),
            FromYaml(Contents(SourcePath("deploy/prometheus/pods.yml")))["groups"][0]);
}

}  // namespace
}  // namespace vmpulse::test
