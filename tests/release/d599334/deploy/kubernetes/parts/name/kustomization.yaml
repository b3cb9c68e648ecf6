# Names the VM. Unlike a patch, a replacement can add to a list of the first container without
# knowing the container's name or whether the list exists.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [../../settings]

replacements:
  - source: {name: vmpulse-settings, fieldPath: data.name_label}
    targets:
      - select: {group: apps, labelSelector: vmpulse!=off}
        fieldPaths:
          - spec.template.spec.containers.0.env.[name=VMPULSE_NAME].valueFrom.fieldRef.fieldPath
        options: {create: true}
