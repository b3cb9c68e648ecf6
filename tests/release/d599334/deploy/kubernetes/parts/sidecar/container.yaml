# This fails the build for `env: null`, to which the name could not be added.
- {op: test, path: /spec/template/spec/containers/0/env/-1/name, value: VMPULSE_NAME}

# A pod is ready only while all its containers are, so this one has no probe and never ends by
# itself: a shell starts the exporter again. The exporter's own limit on memory is below the
# container's, at which the kernel would kill the shell too: it is 110 MiB less 65 thread stacks of
# 1 MiB, which count in full but are hardly used.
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
    # With limits alone, the requests are the same, and a Guaranteed pod stays one.
    resources:
      limits: {cpu: 50m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
