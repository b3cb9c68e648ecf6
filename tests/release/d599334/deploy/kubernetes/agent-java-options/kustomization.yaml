# As ../agent, but through _JAVA_OPTIONS, for a JAVA_TOOL_OPTIONS that kustomize cannot add to: one
# that comes from the image, envFrom or valueFrom. HotSpot reads both variables.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../parts/delivery]

replacements:
  - source: {name: vmpulse-settings, fieldPath: data.agent_flag}
    targets:
      - select: &workloads {group: apps, labelSelector: vmpulse!=off}
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(_JAVA_OPTIONS)\b].value']
        options: {create: true, delimiter: " ", index: 100000}
  - source: {name: vmpulse-settings, fieldPath: data.java_options}
    targets:
      - select: *workloads
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(_JAVA_OPTIONS)\b].name']
