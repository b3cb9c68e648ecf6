# Nothing can be added to a list that is null. The build then fails, which is better than a JVM that
# cannot start. kustomize prints this folder's name in the error, so the name gives the remedy.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: test, path: /spec/template/spec/volumes/-1/name, value: vmpulse}
      - {op: test, path: /spec/template/spec/containers/0/volumeMounts/-1/name, value: vmpulse}
      - {op: test, path: /spec/template/spec/initContainers/-1/name, value: vmpulse-agent}
