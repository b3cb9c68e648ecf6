# Lets the sidecar read the JVM's own counters through /proc. List it after the component that adds
# the sidecar. See docs/operators/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../parts/no-workload-was-selected]

patches:
  - target: {annotationSelector: vmpulse/sidecar=container}
    patch: |
      - {op: add, path: /spec/template/spec/shareProcessNamespace, value: true}
      - {op: test, path: /spec/template/spec/containers/-1/name, value: vmpulse}
      - {op: add, path: /spec/template/spec/containers/-1/args/-, value: --path.containers}
  - target:
      annotationSelector: vmpulse/sidecar=native
      kind: Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|Rollout
    patch: |
      - {op: add, path: /spec/template/spec/shareProcessNamespace, value: true}
      - {op: test, path: /spec/template/spec/initContainers/-1/name, value: vmpulse}
      - {op: add, path: /spec/template/spec/initContainers/-1/args/-, value: --path.containers}
  - target: {annotationSelector: vmpulse/sidecar=native, kind: CronJob}
    patch: |
      - {op: add, path: /spec/jobTemplate/spec/template/spec/shareProcessNamespace, value: true}
      - {op: test, path: /spec/jobTemplate/spec/template/spec/initContainers/-1/name, value: vmpulse}
      - op: add
        path: /spec/jobTemplate/spec/template/spec/initContainers/-1/args/-
        value: --path.containers
