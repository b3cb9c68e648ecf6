# Asks ../move-to-init to move every sidecar that is still an ordinary container.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/sidecar=container}
    patch: |
      - {op: replace, path: /metadata/annotations/vmpulse~1sidecar, value: moving}
