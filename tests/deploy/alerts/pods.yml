# The DaemonSet's way from a VM to its pod. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/pods.yml]
evaluation_interval: 1m

tests:
  - name: A VM gets its pod from two copies of kube-state-metrics, after its container has gone too
    interval: 1m
    input_series:
      - series: kube_pod_container_info{instance="a", namespace="n", pod="p", container="java", container_id="containerd://c0ffee"}
        values: 1x4 stale
      - series: kube_pod_container_info{instance="b", namespace="n", pod="p", container="java", container_id="containerd://c0ffee"}
        values: 1x4 stale
      - {series: 'kube_pod_container_info{namespace="n", pod="waiting", container="java"}', values: 1x9}
      - {series: 'jvm_threads_current{vm="shop", pid="1", container_id="c0ffee"}', values: 12x9}
    promql_expr_test:
      - expr: jvm_threads_current * on (container_id) group_left (namespace, pod, container) vmpulse:container:info
        eval_time: 9m
        exp_samples:
          - labels: '{vm="shop", pid="1", container_id="c0ffee", namespace="n", pod="p", container="java"}'
            value: 12
