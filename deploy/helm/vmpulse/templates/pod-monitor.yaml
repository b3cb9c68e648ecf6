{{- if .Values.podMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "vmpulse.metadata" . | nindent 2 }}
spec:
  namespaceSelector: {any: true}
  selector: {}
  podMetricsEndpoints:
    - port: vmpulse
      {{- with .Values.podMonitor.interval }}
      interval: {{ . }}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: vmpulse}
        - {action: labeldrop, regex: container}
    # The DaemonSet's pod and namespace labels are dropped, because they do not describe its VMs.
    - port: vmpulse-node
      {{- with .Values.podMonitor.interval }}
      interval: {{ . }}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: vmpulse-node}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
        - {action: labeldrop, regex: container|namespace|pod}
{{- end }}
