# Lets the sidecar read the JVM's own counters through /proc. It goes after the component that adds
# the sidecar. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {group: apps, labelSelector: vmpulse!=off}
    patch: |
      - op: add
        path: /spec/template/spec/shareProcessNamespace
        value: true
      - op: add
        path: /spec/template/spec/containers/-1/args/-
        value: --path.containers
