{{- if .Values.dashboards.enabled }}
{{- range $path, $contents := .Files.Glob "files/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "vmpulse.name" $ }}-{{ base $path | trimSuffix ".json" }}-dashboard
  namespace: {{ $.Release.Namespace }}
  labels: {{- merge (include "vmpulse.labels" $ | fromYaml) ($.Values.dashboards.labels | default dict) | toYaml | nindent 4 }}
  annotations: {{ toJson $.Values.dashboards.annotations }}
data:
  vmpulse-{{ base $path }}: |
    {{ toString $contents | trim }}
{{- end }}
{{- end }}
