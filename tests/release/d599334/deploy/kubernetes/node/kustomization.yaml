# One exporter on each node, for all its VMs. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: vmpulse
resources: [namespace.yaml, daemon-set.yaml]
configMapGenerator:
  - name: vmpulse-node
    files: [vmpulse.yml]
