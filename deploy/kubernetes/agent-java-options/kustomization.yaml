# Like ../agent, but loads the agent through _JAVA_OPTIONS, which HotSpot also reads. Use it if
# JAVA_TOOL_OPTIONS comes from the image, envFrom or valueFrom, where kustomize cannot add to it.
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
