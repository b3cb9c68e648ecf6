# Fails the build if the label `vmpulse` would be ignored: it has another value, or only the pods have
# it. kustomize prints this folder's name in the error, so the name gives the remedy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {group: apps|batch|argoproj.io, labelSelector: "vmpulse,vmpulse notin (on,off)"}
    patch: |
      - {op: test, path: /metadata/labels/vmpulse, value: null}
  - target: {group: apps, kind: Deployment|StatefulSet|DaemonSet|ReplicaSet, labelSelector: "!vmpulse"}
    patch: |
      - {op: test, path: /spec/template/metadata/labels/vmpulse, value: null}
