// A real kube-apiserver, and podman in place of a kubelet.
#ifndef VMPULSE_TESTS_DEPLOY_CLUSTER_H_
#define VMPULSE_TESTS_DEPLOY_CLUSTER_H_

#include <memory>

#include "deploy/fixture.h"

namespace vmpulse::test {

// The default namespace of this cluster is "shop", which enforces Pod Security "restricted".
class Cluster {
 public:
  Cluster();

  // A kubectl command for this cluster, which treats warnings as errors.
  [[nodiscard]] Command Kubectl(const Command& arguments) const;
  [[nodiscard]] Json Get(const Command& arguments) const;
  [[nodiscard]] std::string kubeconfig() const { return folder_ / "kubeconfig"; }

  // Applies a kustomization with these lines, beside the workload and a copy of deploy/kubernetes
  // that is called vmpulse.
  Result Apply(const Json& workload, const std::string& lines, const Command& flags = {}) const;

  // Rewrites a file of that copy.
  void Edit(const std::string& file, const std::string& text) const {
    folder_.Write("vmpulse/" + file, text);
  }

  // Changes one of the literals in its settings/kustomization.yaml.
  void Set(const std::string& key, const std::string& value) const;

  // Replaces that copy with another folder of the source tree.
  void UseManifests(const std::string& folder) const;

  // Defines a kind of custom resource that accepts any field. No package has the real definitions.
  void Define(const std::string& api_version, const std::string& kind) const;

  // Creates a pod from a workload's template, as its controller would.
  [[nodiscard]] Json CreatePod(const std::string& workload, const std::string& name_space) const;

  // Tells the API server that the pod runs at the container's address, and returns that address.
  [[nodiscard]] std::string MarkRunning(const Json& pod, const std::string& container) const;

  // Runs the pod, and returns its address. Its containers are called pod-NAME. podman knows no
  // native sidecars, so it runs one as an ordinary container.
  [[nodiscard]] std::string Play(Json pod) const;

 private:
  Scratch folder_;
  std::unique_ptr<Child> etcd_;
  std::unique_ptr<Child> server_;
};

class ClusterTest : public DeployTest {
 protected:
  void SetUp() override {
    DeployTest::SetUp();
    REQUIRE_KUBERNETES();
    if (is_isolated()) cluster_ = std::make_unique<Cluster>();
  }

  std::unique_ptr<Cluster> cluster_;
};

// A Deployment of the demo JVM that passes "restricted", with `container` merged into its
// container.
Json Shop(const Json& container = Json::object());

// Converts one YAML document.
Json FromYaml(const std::string& text);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_DEPLOY_CLUSTER_H_
