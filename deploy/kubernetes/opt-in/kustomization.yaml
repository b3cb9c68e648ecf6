# Limits the next component to the workloads that are labelled `vmpulse: "on"`. List it first. See
# docs/operators/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../parts/list-opt-in-first]

patches:
  - target: {group: apps|batch|argoproj.io, labelSelector: vmpulse!=on}
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1skip, value: "true"}
