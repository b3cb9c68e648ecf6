apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: vmpulse
  labels: {app.kubernetes.io/name: vmpulse}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: vmpulse}
  template:
    metadata:
      labels: {app.kubernetes.io/name: vmpulse}
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists, effect: NoSchedule}]
      containers:
        - name: vmpulse
          image: vmpulse
          args: [--config.file=/etc/vmpulse/vmpulse.yml, --path.containers]
          ports:
            - {name: vmpulse-node, containerPort: 10137}
          livenessProbe:
            exec: {command: [vmpulse, check-health]}
            periodSeconds: 30
            timeoutSeconds: 10
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 256Mi}
          securityContext:
            runAsUser: 0
            capabilities: {drop: [ALL], add: [DAC_READ_SEARCH, SYS_PTRACE]}
            appArmorProfile: {type: Unconfined}
            seLinuxOptions: {type: spc_t}
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: config, mountPath: /etc/vmpulse, readOnly: true}
      volumes:
        - name: config
          configMap: {name: vmpulse-node}
