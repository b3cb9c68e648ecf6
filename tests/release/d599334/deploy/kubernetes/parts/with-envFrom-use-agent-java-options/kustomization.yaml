# envFrom may supply a JAVA_TOOL_OPTIONS that kustomize cannot see, and that ours would hide. This
# fails the build, with this folder's name as the message.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {group: apps, labelSelector: vmpulse!=off}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/envFrom, value: null}
