# Scrapes every pod, in any namespace, that has a port with one of the names below.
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
    # The DaemonSet's pod and namespace labels are dropped, because they do not describe its VMs.
    - port: vmpulse-node
      relabelings:
        - {action: replace, targetLabel: job, replacement: vmpulse-node}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
        - {action: labeldrop, regex: container|namespace|pod}
