#include "deploy/cluster.h"

#include <fmt/format.h>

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

}  // namespace

Cluster::Cluster() {
  folder_.Write("kubeconfig", kConfig);
  std::filesystem::copy(SourcePath("deploy/kubernetes"), folder_ / "vmpulse",
                        std::filesystem::copy_options::recursive);

  const std::string key = folder_.Write("key", OutputOf({"openssl", "genrsa", "2048"}));
  etcd_ = std::make_unique<Child>(Command{Tool("etcd"), "--data-dir", folder_ / "etcd"});
  server_ = std::make_unique<Child>(
      Command{Tool("kube-apiserver"), "--bind-address=127.0.0.1", "--advertise-address=192.0.2.1",
              "--endpoint-reconciler-type=none", "--etcd-servers=http://127.0.0.1:2379",
              "--allow-privileged", "--disable-admission-plugins=ServiceAccount",
              "--cert-dir=" + folder_.path(), "--service-account-issuer=test",
              "--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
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
  for (const char* kind : {"containers", "initContainers"}) {
    for (Json& container : pod["spec"][kind]) container["imagePullPolicy"] = "Never";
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
