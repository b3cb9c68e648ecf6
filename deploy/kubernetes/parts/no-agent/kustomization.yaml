# Takes the folder of segments away from the sidecar.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: remove, path: /spec/template/spec/containers/-1/args/-1}
      - {op: remove, path: /spec/template/spec/containers/-1/volumeMounts}
