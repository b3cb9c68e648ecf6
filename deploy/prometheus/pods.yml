# With the DaemonSet and kube-state-metrics, this gives each VM's pod:
#
#   jvm_threads_current * on (container_id) group_left (namespace, pod, container) vmpulse:container:info
groups:
  - name: vmpulse-pods
    rules:
      # The rule looks back 15 minutes, because a dead VM is still served after its container has
      # been replaced.
      - record: vmpulse:container:info
        expr: |-
          group by (container_id, namespace, pod, container) (
            label_replace(
              last_over_time(kube_pod_container_info{container_id!=""}[15m]),
              "container_id", "$1", "container_id", ".+://(.+)"
            )
          )
