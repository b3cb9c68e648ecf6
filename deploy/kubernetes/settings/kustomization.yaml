apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: vmpulse-settings
    files: [vmpulse.yml]
    literals:
      # The name of the JVM's container, as a regular expression such as `shop` or `shop|cart`. It
      # must match exactly one container of each pod, so the default suits pods that have only one.
      - container=.*
      # The pod's label that names the VM.
      - name_label=metadata.labels['app.kubernetes.io/name']
      # Add the agent's options at the end, with commas and no spaces: see docs/operators/agent.md.
      - agent_flag=-agentpath:/vmpulse/libvmpulse_jvm.so=dir=/vmpulse/segments
      # Do not change these two, which the components use as constants.
      - tool_options=JAVA_TOOL_OPTIONS
      - java_options=_JAVA_OPTIONS
    options:
      # The values are copied into the workloads, and kustomize leaves this object out.
      annotations: {config.kubernetes.io/local-config: "true"}
