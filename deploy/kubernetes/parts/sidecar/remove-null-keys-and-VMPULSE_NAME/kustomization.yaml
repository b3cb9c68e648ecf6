# Fails the build if ../add could not add something, because a key is null or the container has its
# own VMPULSE_NAME. kustomize prints this folder's name in the error, so the name gives the remedy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/-1/name, value: VMPULSE_NAME}
      - {op: test, path: /spec/template/spec/containers/0/env/-1/value, value: null}
      - op: copy
        from: /spec/template/metadata/annotations/vmpulse~1settings
        path: /spec/template/metadata/annotations/vmpulse~1settings
