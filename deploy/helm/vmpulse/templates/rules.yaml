{{- if .Values.rules.enabled }}
{{- $groups := list }}
{{- $alerts := .Values.alerts | default dict }}
{{- $unknown := keys $alerts }}
{{- $labels := .Values.rules.labels | default dict }}
{{- if hasKey $labels "severity" }}
  {{- fail "Each alert has its own severity. Set it in alerts.NAME.severity, not in rules.labels." }}
{{- end }}
{{- range $group := (.Files.Get "files/rules.yml" | fromYaml).groups }}
  {{- $rules := list }}
  {{- range $rule := $group.rules }}
    {{- $values := get $alerts ($rule.alert | default "") | default dict }}
    {{- $unknown = without $unknown $rule.alert }}
    {{- if $rule.alert }}
      {{- /* The threshold is the end of the expression. */}}
      {{- if hasKey $values "above" }}
        {{- $_ := set $rule "expr" (regexReplaceAll "[0-9.]+$" $rule.expr ($values.above | toJson | trimAll "\"")) }}
      {{- end }}
      {{- $_ := set $rule "for" ($values.for | default $rule.for) }}
      {{- $_ := set $rule "labels" (merge (dict) ($values.labels | default dict) (pick $values "severity") $labels $rule.labels) }}
      {{- if $.Values.rules.runbookUrl }}
        {{- $_ := set $rule.annotations "runbook_url" (print $.Values.rules.runbookUrl $rule.annotations.runbook_url) }}
      {{- else }}
        {{- $_ := unset $rule.annotations "runbook_url" }}
      {{- end }}
    {{- end }}
    {{- if dig "enabled" true $values }}
      {{- $rules = append $rules $rule }}
    {{- end }}
  {{- end }}
  {{- if $rules }}
    {{- $groups = append $groups (set $group "rules" $rules) }}
  {{- end }}
{{- end }}
{{- if $unknown }}
  {{- fail (printf "There is no alert named %s. `helm show values` lists the alerts." (join " or " $unknown)) }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "vmpulse.metadata" . | nindent 2 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
