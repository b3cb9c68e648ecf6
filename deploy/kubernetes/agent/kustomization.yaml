# Loads the agent through JAVA_TOOL_OPTIONS, and adds the sidecar. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components: [../parts/delivery]

# Kubernetes leaves $(NAME) as it is if nothing defines it, and the JVM would refuse that. So this
# comes first in envFrom, where the pod's own sources win over it.
configMapGenerator:
  - name: vmpulse-no-options
    literals: ["JAVA_TOOL_OPTIONS="]
patches:
  - target: &workloads {group: apps, labelSelector: vmpulse!=off}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/envFrom/0
        value: {configMapRef: {name: vmpulse-no-options}}

# The result is what envFrom gives, then what env had, then the agent. A second entry of the same
# name would be simpler, but applying merges entries by name.
#
# A name in brackets is a pattern, and becomes the name of an entry that is created. So it has to
# match itself but no longer name, and the last step tidies it.
replacements:
  - source: {name: vmpulse-texts, fieldPath: data.earlier_options}
    targets:
      - select: *workloads
        fieldPaths: &value ['spec.template.spec.containers.0.env.[name=\b(JAVA_TOOL_OPTIONS)\b].value']
        options: {create: true, delimiter: " ", index: -1}
  - source: {name: vmpulse-texts, fieldPath: data.agent_flag}
    targets:
      - select: *workloads
        fieldPaths: *value
        options: {delimiter: " ", index: 100000}
  - source: {name: vmpulse-texts, fieldPath: data.tool_options}
    targets:
      - select: *workloads
        fieldPaths: ['spec.template.spec.containers.0.env.[name=\b(JAVA_TOOL_OPTIONS)\b].name']
