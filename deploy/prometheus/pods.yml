# Joins the DaemonSet's series to their pods.
# Written by scripts/generate from deploy/generator. See docs/alerts.md.
groups:
  - name: vmpulse-pods
    rules:
      - record: vmpulse:container:info
        expr: |-
          group by (container_id, namespace, pod, container) (
            label_replace(
              last_over_time(kube_pod_container_info{container_id!=""}[15m]),
              "container_id", "$1", "container_id", ".+://(.+)"
            )
          )
