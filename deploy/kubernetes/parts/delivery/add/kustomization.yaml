# Each replacement appends an entry to a list, which it creates if necessary.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

replacements:
  - source: {name: vmpulse-example, fieldPath: spec.volumes.0}
    targets:
      - select: &workloads {annotationSelector: vmpulse/selected}
        fieldPaths: ["spec.template.spec.volumes.[name=vmpulse-placeholder]"]
        options: {create: true}
  - source: {name: vmpulse-example, fieldPath: spec.containers.0.volumeMounts.0}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.containers.0.volumeMounts.[name=vmpulse-placeholder]"]
        options: {create: true}
  - source: {name: vmpulse-example, fieldPath: "spec.initContainers.[name=vmpulse-agent]"}
    targets:
      - select: *workloads
        fieldPaths: ["spec.template.spec.initContainers.[name=vmpulse-placeholder]"]
        options: {create: true}
