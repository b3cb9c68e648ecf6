# envFrom may supply a JAVA_TOOL_OPTIONS that kustomize cannot see, and that the agent component
# would override. This fails the build instead. kustomize prints this folder's name in the error, so
# the name gives the remedy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/envFrom, value: null}
