# Appends a placeholder to the init containers, so that the list exists.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

replacements:
  - source: {name: vmpulse-settings}
    targets:
      - select: {annotationSelector: vmpulse/sidecar=moving}
        fieldPaths: ["spec.template.spec.initContainers.[name=vmpulse-settings].name"]
        options: {create: true}
