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

  // Creates a pod from a workload's template, as its controller would.
  [[nodiscard]] Json CreatePod(const std::string& workload, const std::string& name_space) const;

  // Tells the API server that the pod runs at the container's address, and returns that address.
  [[nodiscard]] std::string MarkRunning(const Json& pod, const std::string& container) const;

  // Runs the pod, and returns its address. Its containers are called pod-NAME.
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

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_DEPLOY_CLUSTER_H_
