# Loads the agent through JAVA_TOOL_OPTIONS, and adds the sidecar. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../parts/with-envFrom-use-agent-java-options, ../parts/delivery]

# A name in brackets is a pattern, and becomes the name of an entry that is created. So it has to
# match itself but no longer name, and the second step tidies it.
replacements:
  - source: {name: vmpulse-settings, fieldPath: data.agent_flag}
    targets:
      - select: &workloads {group: apps, labelSelector: vmpulse!=off}
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(JAVA_TOOL_OPTIONS)\b].value']
        options: {create: true, delimiter: " ", index: 100000}
  - source: {name: vmpulse-settings, fieldPath: data.tool_options}
    targets:
      - select: *workloads
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(JAVA_TOOL_OPTIONS)\b].name']
