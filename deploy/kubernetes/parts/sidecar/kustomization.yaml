# Names the VM, and adds the sidecar of ../../pod/pod.yaml as the last container.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [add, remove-null-keys-and-VMPULSE_NAME]

patches:
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: remove, path: /spec/template/spec/containers/-1/restartPolicy}
