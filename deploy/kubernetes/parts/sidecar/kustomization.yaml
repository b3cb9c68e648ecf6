# Names the VM, and adds the sidecar of ../../pod/pod.yaml as the last container.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [add]

# The tests fail the build if a key is null, because nothing could then be added to it.
patches:
  - target: {annotationSelector: vmpulse/sidecar}
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/-1/name, value: VMPULSE_NAME}
      - {op: remove, path: /spec/template/spec/containers/-1/restartPolicy}
