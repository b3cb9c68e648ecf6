# Unlike a patch, a replacement can add to a list without knowing whether the list exists. A
# strategic merge would be shorter, but it drops repeated environment variables.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

replacements:
  - source: {name: vmpulse-settings, fieldPath: data.name_label}
    targets:
      - select: &workloads {annotationSelector: vmpulse/selected}
        fieldPaths:
          - spec.template.spec.containers.0.env.[name=VMPULSE_NAME].valueFrom.fieldRef.fieldPath
        options: {create: true}
  - source: {name: vmpulse-settings, fieldPath: "data.[vmpulse.yml]"}
    targets:
      - select: *workloads
        fieldPaths: [spec.template.metadata.annotations.vmpulse/settings]
        options: {create: true, delimiter: "\n", index: -1}
  - source: {name: vmpulse-example, fieldPath: "spec.initContainers.[name=vmpulse]"}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.[name=vmpulse-placeholder]"]
        options: {create: true}
