# The sidecar and the VM's name.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

configMapGenerator:
  - name: vmpulse-config
    files: [vmpulse.yml]

patches:
  - target: &workloads {group: apps, labelSelector: vmpulse!=off}
    path: container.yaml
  - target: *workloads
    path: volume.yaml

# Unlike a patch, a replacement can add to the first container without knowing its name.
resources: [texts.yaml]
replacements:
  - source: {name: vmpulse-texts, fieldPath: data.name_label}
    targets:
      - select: *workloads
        fieldPaths:
          - spec.template.spec.containers.0.env.[name=VMPULSE_NAME].valueFrom.fieldRef.fieldPath
        options: {create: true}
