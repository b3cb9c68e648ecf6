# Adds everything that the agent needs from ../../pod/pod.yaml, except the flag that loads it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [add]

# Nothing can be added to a list that is null. The build then fails, which is better than a JVM that
# cannot start.
patches:
  - target: {annotationSelector: vmpulse/sidecar}
    patch: |
      - {op: test, path: /spec/template/spec/volumes/-1/name, value: vmpulse}
      - {op: test, path: /spec/template/spec/containers/0/volumeMounts/-1/name, value: vmpulse}
      - {op: test, path: /spec/template/spec/initContainers/-1/name, value: vmpulse-agent}
