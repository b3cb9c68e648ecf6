apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: vmpulse-settings
    files: [vmpulse.yml]
    literals:
      # The pod's label that names the VM.
      - name_label=metadata.labels['app.kubernetes.io/name']
      # Add the agent's options at the end, with commas and no spaces: see docs/agent.md.
      - agent_flag=-agentpath:/vmpulse/libvmpulse_jvm.so=dir=/vmpulse/segments
      # These two are not settings.
      - tool_options=JAVA_TOOL_OPTIONS
      - java_options=_JAVA_OPTIONS
    options:
      # The values are copied into the workloads, and kustomize leaves this object out.
      annotations: {config.kubernetes.io/local-config: "true"}
