# Each "replace" fails the build if its list is null, where the JVM would otherwise fail to start.
- op: replace
  path: /spec/template/spec/volumes/-1
  value:
    name: vmpulse
    emptyDir: {medium: Memory, sizeLimit: 64Mi}
- op: replace
  path: /spec/template/spec/containers/0/volumeMounts/-1
  value: {name: vmpulse, mountPath: /vmpulse}
- op: replace
  path: /spec/template/spec/initContainers/-1
  value:
    name: vmpulse-agent
    image: vmpulse
    # Whichever user the JVM is, it may write in that folder, and its files get the folder's group,
    # which is the sidecar's. So the pod needs no particular user and no fsGroup.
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

- op: add
  path: /spec/template/spec/containers/-1/args/-
  value: --path.segments=/vmpulse/segments
- op: add
  path: /spec/template/spec/containers/-1/volumeMounts
  value: [{name: vmpulse, mountPath: /vmpulse, readOnly: true}]
