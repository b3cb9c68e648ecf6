# For a Prometheus in the cluster that has no operator. Its service account must be allowed to get,
# list and watch pods.
rule_files: [alerts.yml, pods.yml]

scrape_configs:
  - job_name: vmpulse
    kubernetes_sd_configs: [{role: pod}]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name, __meta_kubernetes_pod_phase]
        regex: vmpulse;Running
        action: keep
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}

  # This job scrapes the DaemonSet. It sets no pod or namespace label, because those of the
  # DaemonSet do not describe its VMs.
  - job_name: vmpulse-node
    kubernetes_sd_configs: [{role: pod}]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name, __meta_kubernetes_pod_phase]
        regex: vmpulse-node;Running
        action: keep
      - {source_labels: [__meta_kubernetes_pod_node_name], target_label: node}
