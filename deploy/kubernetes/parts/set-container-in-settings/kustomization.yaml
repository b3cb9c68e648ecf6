# Fails the build if several containers of a pod could be the JVM. kustomize prints this folder's
# name in the error, so the name gives the remedy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: "vmpulse/selected,!vmpulse/position"}
    patch: |
      - {op: test, path: /spec/template/spec/containers/1, value: null}
