// Which workloads and containers the components change, and that they say so when they cannot tell.
#include "deploy/cluster.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

const std::string kAgentComponent = "components: [vmpulse/agent]";

Json ShopWith(const Command& containers) {
  Json workload = Shop();
  Json& list = workload["spec"]["template"]["spec"]["containers"];
  const Json model = list[0];
  list.clear();
  for (const std::string& name : containers) {
    list.push_back(model);
    list.back()["name"] = name;
  }
  return workload;
}

Json Named(const std::string& name, const Json& labels = Json::object()) {
  Json workload = Shop();
  workload["metadata"] = {{"name", name}, {"labels", labels}};
  return workload;
}

Json ListOf(const std::vector<Json>& items) {
  return {{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}};
}

class Selection : public ClusterTest {
 protected:
  void ExpectApplies(const Json& workloads, const std::string& lines) {
    const Result result = cluster_->Apply(workloads, lines);
    EXPECT_EQ(result.status, 0) << result.errors;
  }

  void ExpectRefused(const Json& workloads, const std::string& lines, const std::string& message) {
    const Result result = cluster_->Apply(workloads, lines);
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.errors, HasSubstr(message));
  }

  // The names of the containers in their order, with a star on each that loads the agent.
  std::string Containers(const std::string& workload, const std::string& path = "/spec/template") {
    const Json spec = cluster_->Get({workload})[Json::json_pointer(path + "/spec")];
    std::string names;
    for (const Json& container : spec["containers"]) {
      names +=
          container.value("name", "") + (Occurrences(container.dump(), "agentpath") ? "* " : " ");
    }
    for (const Json& container : spec.value("initContainers", Json::array())) {
      if (container.contains("restartPolicy")) names += "native:" + container.value("name", "");
    }
    return names;
  }
};

TEST_F(Selection, TheNamedContainerGetsTheAgentAndKeepsItsPlace) {
  cluster_->Set("container", "java|app");
  for (const auto& [containers, expected] : std::vector<std::pair<Command, std::string>>{
           {{"java", "java-proxy"}, "java* java-proxy vmpulse "},
           {{"proxy", "app", "logs"}, "proxy app* logs vmpulse "},
           {{"a", "b", "c", "d", "e", "java"}, "a b c d e java* vmpulse "}}) {
    ExpectApplies(ShopWith(containers), kAgentComponent);
    EXPECT_EQ(Containers("deployment/shop"), expected);
    Json annotations = cluster_->Get({"deployment/shop"})["metadata"]["annotations"];
    annotations.erase("kubectl.kubernetes.io/last-applied-configuration");
    EXPECT_EQ(annotations, Json({{"vmpulse/sidecar", "container"}}));
  }
}

TEST_F(Selection, TheBuildFailsUnlessExactlyOneContainerMatches) {
  ExpectRefused(ShopWith({"proxy", "java"}), kAgentComponent, "set-container-in-settings");
  cluster_->Set("container", "java");
  ExpectRefused(ShopWith({"a", "b", "c", "d", "e", "f", "java"}), kAgentComponent, "|java|");
  ExpectRefused(ShopWith({"jvm"}), kAgentComponent, "|java|");
}

TEST_F(Selection, WorkloadsCanOptOutOrIn) {
  const Json workloads = ListOf(
      {Named("plain"), Named("in", {{"vmpulse", "on"}}), Named("out", {{"vmpulse", "off"}})});
  ExpectApplies(workloads, "components: [vmpulse/opt-in, vmpulse/agent]");
  EXPECT_EQ(Containers("deployment/in"), "java* vmpulse ");
  EXPECT_THAT(cluster_->Get({"deployment/plain"}).dump(),
              Not(testing::ContainsRegex("vmpulse[^-]")));
  ExpectApplies(workloads, kAgentComponent);
  EXPECT_EQ(Containers("deployment/plain"), "java* vmpulse ");
  EXPECT_EQ(Containers("deployment/out"), "java ");
  ExpectRefused(workloads, "components: [vmpulse/agent, vmpulse/opt-in]", "list-opt-in-first");
}

TEST_F(Selection, ALabelOrAVariableThatWouldBeIgnoredFailsTheBuild) {
  const std::string message = "label-the-workload-itself-on-or-off";
  ExpectRefused(Named("shop", {{"vmpulse", "false"}}), kAgentComponent, message);
  Json workload = Shop();
  workload["spec"]["template"]["metadata"]["labels"]["vmpulse"] = "on";
  ExpectRefused(workload, kAgentComponent, message);
  workload["metadata"]["labels"]["vmpulse"] = "on";
  ExpectApplies(workload, kAgentComponent);
  ExpectRefused(Shop(R"({"env": [{"name": "VMPULSE_NAME", "value": "mine"}]})"_json),
                kAgentComponent, "and-VMPULSE_NAME");
}

TEST_F(Selection, SeveralKustomizationsOfOneBuildCanListTheComponents) {
  for (const std::string name : {"a", "b"}) {
    cluster_->Edit("../" + name + "/workload.yaml", Named(name).dump());
    cluster_->Edit("../" + name + "/kustomization.yaml",
                   "{resources: [workload.yaml], components: [../vmpulse/agent]}");
  }
  cluster_->Edit("../c.yaml", Named("c").dump());
  ExpectApplies({}, "resources: [a, b]\ncomponents: [vmpulse/native]");
  EXPECT_EQ(Containers("deployment/a"), "java* native:vmpulse");
  ExpectApplies({}, "resources: [a, b, c.yaml]\n" + kAgentComponent);
  for (const std::string name : {"a", "b", "c"}) {
    EXPECT_EQ(Containers("deployment/" + name), "java* vmpulse ");
  }
}

TEST_F(Selection, AComponentThatWouldDoNothingFailsTheBuild) {
  const Json pod = {{"apiVersion", "v1"},
                    {"kind", "Pod"},
                    {"metadata", {{"name", "bare"}}},
                    {"spec", Shop()["spec"]["template"]["spec"]}};
  const std::string message = "no-workload-was-selected";
  ExpectRefused(pod, kAgentComponent, message);
  ExpectRefused(Named("out", {{"vmpulse", "off"}}), "components: [vmpulse/untouched]", message);
  ExpectRefused(Shop(), "components: [vmpulse/opt-in, vmpulse/agent]", message);
  ExpectRefused(Shop(), "components: [vmpulse/native, vmpulse/agent]", message);
  ExpectRefused(Shop(), "components: [vmpulse/share-pids]", message);
}

TEST_F(Selection, JobsGetANativeSidecarAndRolloutsAreCovered) {
  cluster_->Define("argoproj.io/v1alpha1", "Rollout");
  Json rollout = Shop();
  rollout.merge_patch({{"apiVersion", "argoproj.io/v1alpha1"}, {"kind", "Rollout"}});
  Json job = Shop();
  job.merge_patch(R"({"apiVersion": "batch/v1", "kind": "Job",
      "spec": {"selector": null, "template": {"spec": {"restartPolicy": "Never"}}}})"_json);
  Json cron = job;
  cron["kind"] = "CronJob";
  cron["spec"] = {{"schedule", "@daily"}, {"jobTemplate", {{"spec", job["spec"]}}}};

  ExpectApplies(ListOf({rollout, job, cron}), "components: [vmpulse/agent, vmpulse/share-pids]");
  EXPECT_EQ(Containers("rollout/shop"), "java* vmpulse ");
  EXPECT_EQ(Containers("job/shop"), "java* native:vmpulse");
  EXPECT_EQ(Containers("cronjob/shop", "/spec/jobTemplate/spec/template"), "java* native:vmpulse");
  for (const char* name : {"rollout/shop", "job/shop", "cronjob/shop"}) {
    EXPECT_THAT(cluster_->Get({name})["spec"].dump(),
                AllOf(HasSubstr("--path.containers"), HasSubstr(R"("image":"localhost/vmpulse")")));
  }
}

}  // namespace
}  // namespace vmpulse::test
