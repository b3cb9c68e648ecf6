{{- if .Values.daemonSet.enabled }}
{{- $values := .Values.daemonSet }}
{{- $settings := toYaml ($values.settings | default dict) }}
{{- $repository := required "Set image.repository to where you have pushed vmpulse's image." .Values.image.repository }}
{{- if regexMatch "[:@][^/]*$" $repository }}
  {{- fail "image.repository ends in a tag or a digest. Put that in image.tag or image.digest." }}
{{- end }}
{{- $image := printf "%s:%s" $repository (.Values.image.tag | default .Chart.AppVersion | toJson | trimAll "\"") -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "vmpulse.metadata" . | nindent 2 }}
data:
  vmpulse.yml: {{ $settings | quote }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "vmpulse.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "vmpulse.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "vmpulse.labels" . | fromYaml) ($values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- /* With the checksum, new settings restart the pods. */}}
      annotations: {{- merge (dict "checksum/settings" (sha256sum $settings)) ($values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      {{- with $values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      containers:
        - name: vmpulse
          image: {{ list $image .Values.image.digest | compact | join "@" | quote }}
          {{- with .Values.image.pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args: [--config.file=/etc/vmpulse/vmpulse.yml, --path.containers]
          ports:
            - {name: vmpulse-node, containerPort: 10137}
          livenessProbe:
            exec: {command: [vmpulse, check-health]}
            periodSeconds: 30
            timeoutSeconds: 10
          resources: {{ toJson $values.resources }}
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
          configMap: {name: {{ include "vmpulse.name" . }}}
{{- end }}
