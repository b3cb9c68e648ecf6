# kustomize remembers every name that a resource has had. So the selected workloads get another one
# for a moment, which ../no-workload-was-selected looks for.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target:
      group: apps|batch|argoproj.io
      kind: Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|Rollout
      labelSelector: vmpulse!=off
      annotationSelector: "!vmpulse/skip,!vmpulse/sidecar"
    patch: |
      - {op: add, path: /metadata/annotations/vmpulse~1selected, value: "true"}
      - {op: move, from: /metadata/name, path: /vmpulse}
      - {op: add, path: /metadata/name, value: workload-for-vmpulse}
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: move, from: /vmpulse, path: /metadata/name}
  - target: {annotationSelector: vmpulse/skip}
    patch: |
      - {op: remove, path: /metadata/annotations/vmpulse~1skip}
  - target: {annotationSelector: vmpulse/selected, kind: CronJob}
    patch: |
      - {op: move, from: /spec/jobTemplate/spec/template, path: /spec/template}
