# Fails the build if a workload already has the sidecar. kustomize prints this folder's name in the
# error, so the name gives the remedy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/sidecar}
    patch: |
      - {op: test, path: /metadata/annotations/vmpulse~1sidecar, value: null}
