#include "deploy/cluster.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace vmpulse::test {
namespace {

constexpr const char* kConfig = R"(
apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: "https://127.0.0.1:6443", insecure-skip-tls-verify: true}}]
users: [{name: test, user: {token: test}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: shop}}]
)";

// A scalar without quotes is a number or a boolean if it looks like one.
Json JsonOf(const YAML::Node& node) {
  Json json = node.IsMap() ? Json::object() : Json::array();
  for (const auto& entry : node) {
    if (node.IsMap()) json[entry.first.Scalar()] = JsonOf(entry.second);
    if (node.IsSequence()) json.push_back(JsonOf(entry));
  }
  if (!node.IsScalar()) return json;
  return node.Tag() == "?" && Json::accept(node.Scalar()) ? Json::parse(node.Scalar())
                                                          : Json(node.Scalar());
}

}  // namespace

Json FromYaml(const std::string& text) { return JsonOf(YAML::Load(text)); }

Cluster::Cluster() {
  folder_.Write("kubeconfig", kConfig);
  UseManifests("deploy/kubernetes");

  const std::string key = folder_.Write("key", OutputOf({"openssl", "genrsa", "2048"}));
  etcd_ = std::make_unique<Child>(Command{Tool("etcd"), "--data-dir", folder_ / "etcd"});
  server_ = std::make_unique<Child>(
      Command{Tool("kube-apiserver"), "--bind-address=127.0.0.1", "--advertise-address=192.0.2.1",
              "--endpoint-reconciler-type=none", "--etcd-servers=http://127.0.0.1:2379",
              "--allow-privileged", "--feature-gates=ImageVolume=true",
              "--disable-admission-plugins=ServiceAccount", "--cert-dir=" + folder_.path(),
              "--service-account-issuer=test", "--service-account-key-file=" + key,
              "--service-account-signing-key-file=" + key,
              "--token-auth-file=" + folder_.Write("tokens", "test,test,1,system:masters\n")});
  if (!Eventually([this] { return Execute(Kubectl({"get", "--raw=/readyz"})).status == 0; },
                  kLongTimeout)) {
    throw std::runtime_error(etcd_->Errors() + server_->Errors());
  }
  OutputOf(Kubectl({"create", "namespace", "shop"}));
  OutputOf(Kubectl({"label", "namespace", "shop", "pod-security.kubernetes.io/enforce=restricted",
                    "pod-security.kubernetes.io/warn=restricted"}));
}

Command Cluster::Kubectl(const Command& arguments) const {
  return Command{Tool("kubectl"), "--kubeconfig",    kubeconfig(),
                 "--cache-dir",   folder_ / "cache", "--warnings-as-errors"} +
         arguments;
}

Json Cluster::Get(const Command& arguments) const {
  return Json::parse(OutputOf(Kubectl(Command{"get", "--output=json"} + arguments)));
}

Result Cluster::Apply(const Json& workload, const std::string& lines, const Command& flags) const {
  folder_.Write("workload.yaml", workload.dump());
  folder_.Write(
      "kustomization.yaml",
      fmt::format("{}images: [{{name: vmpulse, newName: {}}}]\n{}\n",
                  workload.is_null() ? "" : "resources: [workload.yaml]\n", kImage, lines));
  return Execute(Kubectl(Command{"apply", "--kustomize", folder_.path()} + flags));
}

void Cluster::Set(const std::string& key, const std::string& value) const {
  std::string settings = Contents(folder_ / "vmpulse/settings/kustomization.yaml");
  ASSERT_TRUE(RE2::Replace(&settings, "- " + key + "=.*", "- " + key + "=" + value));
  Edit("settings/kustomization.yaml", settings);
}

void Cluster::UseManifests(const std::string& folder) const {
  std::filesystem::remove_all(folder_ / "vmpulse");
  std::filesystem::copy(SourcePath(folder), folder_ / "vmpulse",
                        std::filesystem::copy_options::recursive);
}

void Cluster::Define(const std::string& api_version, const std::string& kind) const {
  const std::string group = api_version.substr(0, api_version.find('/'));
  std::string plural = kind + "s";
  std::ranges::transform(plural, plural.begin(), ::tolower);
  Json definition = R"({
    "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
    "spec": {"scope": "Namespaced", "versions": [{
      "served": true, "storage": true,
      "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
    }]}})"_json;
  definition["metadata"]["name"] = plural + "." + group;
  definition["spec"]["group"] = group;
  definition["spec"]["names"] = {{"kind", kind}, {"plural", plural}};
  definition["spec"]["versions"][0]["name"] = api_version.substr(group.size() + 1);
  OutputOf(Kubectl({"create", "--filename=-"}), definition.dump());
  ASSERT_TRUE(Eventually([&] { return Execute(Kubectl({"get", plural})).status == 0; }));
}

Json Cluster::CreatePod(const std::string& workload, const std::string& name_space) const {
  Json pod = Get({workload, "--namespace=" + name_space})["spec"]["template"];
  pod.merge_patch({{"apiVersion", "v1"},
                   {"kind", "Pod"},
                   {"metadata", {{"name", "pod"}, {"namespace", name_space}}},
                   {"spec", {{"nodeName", "node-1"}}}});
  OutputOf(Kubectl({"create", "--filename=-"}), pod.dump());
  return pod;
}

std::string Cluster::MarkRunning(const Json& pod, const std::string& container) const {
  std::string address = AddressOf(container);
  const Json status = {{"status", {{"phase", "Running"}, {"podIP", address}}}};
  OutputOf(Kubectl({"patch", "pod/pod", "--namespace", pod["metadata"]["namespace"],
                    "--subresource=status", "--patch", status.dump()}));
  return address;
}

std::string Cluster::Play(Json pod) const {
  pod["spec"]["restartPolicy"] =
      "Never";  // otherwise podman restarts an init container that succeeded
  // podman refuses an annotation of over 63 characters, so it gets the variable's value instead.
  const Json settings = pod["metadata"]["annotations"]["vmpulse/settings"];
  pod["metadata"].erase("annotations");
  Json& init = pod["spec"]["initContainers"];
  if (!init.empty() && init.back().erase("restartPolicy") > 0) {
    pod["spec"]["containers"].push_back(init.back());
    init.erase(init.size() - 1);
  }
  for (const char* kind : {"containers", "initContainers"}) {
    for (Json& container : pod["spec"][kind]) container["imagePullPolicy"] = "Never";
  }
  Json& variable = pod["spec"]["containers"].back()["env"][0];
  if (variable.dump().find("metadata.annotations['vmpulse/settings']") != std::string::npos) {
    variable = {{"name", variable["name"]}, {"value", settings}};
  }
  Podman({"kube", "play", folder_.Write("pod.yaml", pod.dump())});
  return MarkRunning(pod, Podman({"pod", "inspect", "pod", "--format={{.InfraContainerID}}"}));
}

Json Shop(const Json& container) {
  Json shop = R"({
    "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "shop"},
    "spec": {
      "selector": {"matchLabels": {"app.kubernetes.io/name": "web-shop"}},
      "template": {
        "metadata": {"labels": {"app.kubernetes.io/name": "web-shop"}},
        "spec": {"containers": [{
          "name": "java", "image": "localhost/vmpulse-demo",
          "securityContext": {
            "runAsNonRoot": true, "allowPrivilegeEscalation": false,
            "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}
          }
        }]}
      }
    }
  })"_json;
  shop["spec"]["template"]["spec"]["containers"][0].merge_patch(container);
  return shop;
}

}  // namespace vmpulse::test
