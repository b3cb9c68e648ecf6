# Every pod that has a port of one of these names, in any namespace.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: vmpulse
spec:
  namespaceSelector: {any: true}
  selector: {}
  podMetricsEndpoints:
    - port: vmpulse
      relabelings:
        - {action: replace, targetLabel: job, replacement: vmpulse}
        - {action: labeldrop, regex: container}
    # The DaemonSet's own pod and namespace are not those of its VMs.
    - port: vmpulse-node
      relabelings:
        - {action: replace, targetLabel: job, replacement: vmpulse-node}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
        - {action: labeldrop, regex: container|namespace|pod}
