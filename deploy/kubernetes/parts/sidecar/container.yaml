# A pod is ready only while all its containers are, so this one has no probe and never ends by
# itself: a shell starts the exporter again. The exporter's own limit on memory is below the
# container's, at which the kernel would kill the shell too: it is 160 MiB less 65 thread stacks,
# which count in full but are hardly used.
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
        ulimit -s 1024; ulimit -d 163840
        while true; do
          vmpulse "$@" & wait $!
          sleep 5 & wait $!
        done
      - sh
    args: [--config.file=/etc/vmpulse/vmpulse.yml]
    ports:
      - {name: vmpulse, containerPort: 10137}
    resources:
      requests: {cpu: 5m, memory: 24Mi}
      limits: {memory: 128Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      readOnlyRootFilesystem: true
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
    volumeMounts:
      - {name: vmpulse-config, mountPath: /etc/vmpulse, readOnly: true}
