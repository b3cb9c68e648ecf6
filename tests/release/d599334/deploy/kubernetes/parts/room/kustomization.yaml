# Ends three lists, which may not exist yet, with an entry for ../delivery to replace. A strategic
# merge would be shorter, but it also drops repeated variables.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../sidecar]

replacements:
  - source: {name: vmpulse-settings}
    targets:
      - select: {group: apps, labelSelector: vmpulse!=off}
        fieldPaths:
          - spec.template.spec.volumes.[name=vmpulse-settings].name
          - spec.template.spec.initContainers.[name=vmpulse-settings].name
          - spec.template.spec.containers.0.volumeMounts.[name=vmpulse-settings].name
        options: {create: true}
