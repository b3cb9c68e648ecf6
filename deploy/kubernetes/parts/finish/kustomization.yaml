# Undoes what ../select has rearranged.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [order, ../move-to-init]

patches:
  - target: {annotationSelector: vmpulse/sidecar, kind: CronJob}
    patch: |
      - {op: move, from: /spec/template, path: /spec/jobTemplate/spec/template}
