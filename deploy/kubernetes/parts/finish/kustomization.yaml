# Undoes what ../select has rearranged.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [order, ../move-to-init, ../forget-settings]

patches:
  - target: {annotationSelector: vmpulse/selected, kind: CronJob}
    patch: |
      - {op: move, from: /spec/template, path: /spec/jobTemplate/spec/template}
  - target: {annotationSelector: vmpulse/selected}
    patch: |
      - {op: remove, path: /metadata/annotations/vmpulse~1selected}
  - patch: '{$patch: delete, apiVersion: v1, kind: Pod, metadata: {name: vmpulse-example}}'
