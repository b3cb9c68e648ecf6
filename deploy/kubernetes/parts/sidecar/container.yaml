# This fails the build if the container has `env: null`, because VMPULSE_NAME could not be added.
- {op: test, path: /spec/template/spec/containers/0/env/-1/name, value: VMPULSE_NAME}

# A pod is ready only while all its containers are. So this container has no probe and never ends by
# itself: a shell restarts the exporter. ulimit keeps the exporter below the container's memory
# limit, at which the kernel would kill the shell too. Its 110 MiB include 65 thread stacks of 1
# MiB, which count in full but are hardly used.
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: vmpulse
    image: vmpulse
    command:
      - sh
      - -c
      - |
        trap 'kill $!; exit 0' TERM
        ulimit -d 112640
        while true; do
          printf %s "$VMPULSE_SIDECAR_SETTINGS" | vmpulse "$@" & wait $!
          sleep 5 & wait $!
        done
      - sh
    args: [--config.file=/dev/stdin]
    env:
      - {name: VMPULSE_SIDECAR_SETTINGS, value: ""}
    ports:
      - {name: vmpulse, containerPort: 10137}
    # The requests default to the limits, so a Guaranteed pod stays Guaranteed.
    resources:
      limits: {cpu: 50m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
