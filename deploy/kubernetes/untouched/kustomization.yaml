# Adds the sidecar without loading the agent. See docs/operators/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../parts/select
  - ../parts/sidecar
  - ../parts/no-agent
  - ../parts/finish
  - ../share-pids
