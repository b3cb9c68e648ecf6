apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  template:
    spec:
      volumes:
        - name: vmpulse-shared
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
      initContainers:
        - name: vmpulse-agent
          image: vmpulse
          # Whichever user the JVM is, it may write in that folder, and its files get the folder's
          # group, which is the sidecar's. So the pod needs no particular user and no fsGroup.
          command:
            - sh
            - -c
            - vmpulse install-agent /vmpulse && mkdir -p -m 3777 /vmpulse/segments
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
            - {name: vmpulse-shared, mountPath: /vmpulse}
