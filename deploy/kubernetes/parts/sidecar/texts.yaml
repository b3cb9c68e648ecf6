# What the replacements insert. kustomize leaves this object out of its output.
apiVersion: v1
kind: ConfigMap
metadata:
  name: vmpulse-texts
  annotations: {config.kubernetes.io/local-config: "true"}
data:
  name_label: metadata.labels['app.kubernetes.io/name']
  folder: /vmpulse
  variables: vmpulse-agent
  earlier_options: $(JAVA_TOOL_OPTIONS)
  agent_flag: -agentpath:/vmpulse/libvmpulse_jvm.so=$(VMPULSE_AGENT_OPTIONS)
  tool_options: JAVA_TOOL_OPTIONS
  java_options: _JAVA_OPTIONS
