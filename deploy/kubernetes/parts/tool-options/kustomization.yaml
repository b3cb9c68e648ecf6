# Appends the agent's flag to JAVA_TOOL_OPTIONS.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

# kustomize treats a name in brackets as a regular expression, and also uses it literally as the
# name of an entry that it creates. So the expression must match both the variable and its own text,
# but no longer name. The second replacement then corrects the name of a created entry.
replacements:
  - source: {name: vmpulse-settings, fieldPath: data.agent_flag}
    targets:
      - select: &workloads {annotationSelector: vmpulse/selected}
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(JAVA_TOOL_OPTIONS)\b].value']
        options: {create: true, delimiter: " ", index: 100000}
  - source: {name: vmpulse-settings, fieldPath: data.tool_options}
    targets:
      - select: *workloads
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(JAVA_TOOL_OPTIONS)\b].name']
