# Like ../tool-options, for _JAVA_OPTIONS.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

replacements:
  - source: {name: vmpulse-settings, fieldPath: data.agent_flag}
    targets:
      - select: &workloads {annotationSelector: vmpulse/selected}
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(_JAVA_OPTIONS)\b].value']
        options: {create: true, delimiter: " ", index: 100000}
  - source: {name: vmpulse-settings, fieldPath: data.java_options}
    targets:
      - select: *workloads
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(_JAVA_OPTIONS)\b].name']
