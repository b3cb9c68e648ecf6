# A JVM with vmpulse's agent and a native sidecar, for Kubernetes 1.29 or later. Paste these parts
# into a chart or an operator's pod template, and give the two images your registry. The components
# take their containers and their volume from here. See docs/operators/kubernetes.md.
apiVersion: v1
kind: Pod
metadata:
  name: vmpulse-example
  labels: {app.kubernetes.io/name: example}
  annotations:
    # The exporter's configuration. It is not a variable's value, in which the kubelet would expand
    # $(NAME) and turn $$ into $.
    vmpulse/settings: ""
spec:
  volumes:
    - name: vmpulse
      emptyDir: {medium: Memory, sizeLimit: 64Mi}

  # Add the variables and the mount to your own container. If it already has a JAVA_TOOL_OPTIONS,
  # even from its image, append the flag to that value.
  containers:
    - name: java
      image: your-image
      env:
        - name: VMPULSE_NAME
          valueFrom:
            fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/name']"}
        - name: JAVA_TOOL_OPTIONS
          value: -agentpath:/vmpulse/libvmpulse_jvm.so=dir=/vmpulse/segments
      volumeMounts:
        - {name: vmpulse, mountPath: /vmpulse}

  initContainers:
    - name: vmpulse-agent
      image: vmpulse
      # Any user may write in the segments folder, and new files get the folder's group, which is
      # the sidecar's. So the pod needs no particular user and no fsGroup.
      command: [sh, -c, vmpulse install-agent /vmpulse && mkdir -p -m 3777 /vmpulse/segments]
      resources:
        limits: {cpu: 50m, memory: 64Mi}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        readOnlyRootFilesystem: true
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      volumeMounts:
        - {name: vmpulse, mountPath: /vmpulse}

    # Before Kubernetes 1.29, put this under `containers`, without its restartPolicy.
    - name: vmpulse
      image: vmpulse
      restartPolicy: Always
      # A pod is ready only while all its containers are. So this one has no probe and never ends by
      # itself: a shell restarts the exporter. ulimit keeps the exporter below the container's
      # memory limit, at which the kernel would kill the shell too. Its 110 MiB include 65 thread
      # stacks of 1 MiB, which count in full but are hardly used.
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
      args: [--config.file=/dev/stdin, --path.segments=/vmpulse/segments]
      env:
        - name: VMPULSE_SIDECAR_SETTINGS
          valueFrom:
            fieldRef: {fieldPath: "metadata.annotations['vmpulse/settings']"}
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
      volumeMounts:
        - {name: vmpulse, mountPath: /vmpulse, readOnly: true}
