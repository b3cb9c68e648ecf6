# Makes the sidecar a native one, in the workloads whose annotation asks for that.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [room]

patches:
  - target: {annotationSelector: vmpulse/sidecar=moving}
    patch: |
      - {op: test, path: /spec/template/spec/containers/-1/name, value: vmpulse}
      - {op: remove, path: /spec/template/spec/initContainers/-1}
      - {op: add, path: /spec/template/spec/containers/-1/restartPolicy, value: Always}
      - {op: move, from: /spec/template/spec/containers/-1, path: /spec/template/spec/initContainers/-}
      - {op: replace, path: /metadata/annotations/vmpulse~1sidecar, value: native}
