# Makes the sidecar a native one, which starts before the JVM and stops after it. It needs Kubernetes
# 1.29. List it after the component that adds the sidecar. See docs/operators/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [../settings]
components:
  - ../parts/no-workload-was-selected
  - ../parts/request-move
  - ../parts/move-to-init
  - ../parts/forget-settings
