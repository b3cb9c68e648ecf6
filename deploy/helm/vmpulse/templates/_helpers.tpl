{{/* The name of the objects: the release's, with "vmpulse" in it. */}}
{{- define "vmpulse.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-vmpulse") (contains "vmpulse" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name -}}
{{- end }}

{{- define "vmpulse.selector" -}}
app.kubernetes.io/name: vmpulse
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "vmpulse.labels" -}}
{{- $own := include "vmpulse.selector" . | fromYaml }}
{{- merge $own (.Values.labels | default dict) (dict "app.kubernetes.io/managed-by" .Release.Service) | toYaml }}
{{- end }}

{{- define "vmpulse.metadata" -}}
name: {{ include "vmpulse.name" . }}
namespace: {{ .Release.Namespace }}
labels: {{- include "vmpulse.labels" . | nindent 2 }}
{{- end }}
