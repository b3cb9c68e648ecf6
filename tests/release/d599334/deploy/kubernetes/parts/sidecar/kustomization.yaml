apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../name]

patches:
  - target: &workloads {group: apps, labelSelector: vmpulse!=off}
    path: container.yaml

replacements:
  - source: {name: vmpulse-settings, fieldPath: "data.[vmpulse.yml]"}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.*.env.[name=VMPULSE_SIDECAR_SETTINGS].value"]
