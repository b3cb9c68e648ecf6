# Crashes, hangs, restarts and deadlocks. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A killed VM is reported with its target's labels, and for longer than it is served
    interval: 1m
    input_series:
      - series: vmpulse_vm_up{job="j", instance="i", cluster="eu", namespace="n", pod="p", vm="shop", pid="7"}
        values: 1x9 0x4 stale
      - series: vmpulse_vm_clean_exit{job="j", instance="i", cluster="eu", namespace="n", pod="p", vm="shop", pid="7"}
        values: _x10 0x4 stale
    alert_rule_test:
      - {alertname: VmpulseVmCrashed, eval_time: 9m, exp_alerts: []}
      - alertname: VmpulseVmCrashed
        eval_time: 10m
        exp_alerts: &crashed
          - exp_labels: {severity: critical, job: j, instance: i, cluster: eu, namespace: n, pod: p, vm: shop, pid: "7"}
            exp_annotations:
              summary: "`shop` crashed or was killed."
              runbook_url: docs/alerts.md#vmpulsevmcrashed
      - {alertname: VmpulseVmCrashed, eval_time: 20m, exp_alerts: *crashed}
      - {alertname: VmpulseVmCrashed, eval_time: 26m, exp_alerts: []}

  - name: A crash that one scrape saw is reported, and the VM's name stays text
    interval: 1m
    input_series:
      - series: vmpulse_vm_up{vm="<b>`{{ 1 }}`\n&", pid="1"}
        values: 1x9 0 1x10
      - series: vmpulse_vm_clean_exit{vm="<b>`{{ 1 }}`\n&", pid="1"}
        values: _x10 0 stale
    alert_rule_test:
      - alertname: VmpulseVmCrashed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, vm: "<b>`{{ 1 }}`\n&", pid: "1"}
            exp_annotations:
              summary: "`?b??{{ 1 }}???` crashed or was killed."
              runbook_url: docs/alerts.md#vmpulsevmcrashed

  - name: A crash that no scrape saw is reported by the container's next VM, and a clean restart is not
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="1"}', values: 1x20}
      - {series: 'vmpulse_vm_predecessor_clean_exit{vm="shop", pid="1"}', values: _x10 0x4 stale}
      - {series: 'vmpulse_vm_up{vm="cart", pid="1"}', values: 1x20}
      - {series: 'vmpulse_vm_predecessor_clean_exit{vm="cart", pid="1"}', values: _x10 1x4 stale}
    alert_rule_test:
      - alertname: VmpulseVmCrashed
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "1"}
            exp_annotations:
              summary: "`shop` crashed or was killed."
              runbook_url: docs/alerts.md#vmpulsevmcrashed

  - name: A clean exit and an exit of unknown kind are no crash, no hang and no deadlock
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x9 0x4 stale}
      - {series: 'vmpulse_vm_clean_exit{vm="shop", pid="7"}', values: _x10 1x4 stale}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="shop", pid="7"}', values: 0+60x9 545x4 stale}
      - {series: 'vmpulse_agent_poll_interval_seconds{vm="shop", pid="7"}', values: 5x14 stale}
      - {series: 'jvm_threads_deadlocked{vm="shop", pid="7"}', values: 0x8 2x5 stale}
      - {series: 'vmpulse_vm_up{vm="untouched", pid="8"}', values: 1x9 0x4 stale}
    promql_expr_test: &nothing_ever_fired
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 40m, exp_samples: []}

  - name: A living VM whose agent stops polling is hung
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x20}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="shop", pid="7"}', values: 0+60x10 600x9}
      - {series: 'vmpulse_agent_poll_interval_seconds{vm="shop", pid="7"}', values: 5x20}
    alert_rule_test:
      - {alertname: VmpulseVmHung, eval_time: 11m, exp_alerts: []}
      - alertname: VmpulseVmHung
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7"}
            exp_annotations:
              summary: "`shop` is alive, but its agent has missed 48 polls."
              runbook_url: docs/alerts.md#vmpulsevmhung

  - name: A clock that is behind and a long poll interval are no hang
    interval: 1m
    input_series:
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="behind", pid="7"}', values: -900+60x40}
      - {series: 'vmpulse_agent_poll_interval_seconds{vm="behind", pid="7"}', values: 5x40}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="seldom", pid="8"}', values: 0x14 900x14 1800x10}
      - {series: 'vmpulse_agent_poll_interval_seconds{vm="seldom", pid="8"}', values: 900x40}
    promql_expr_test: *nothing_ever_fired

  - name: Restarts in a container show in the start time alone
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{pod="p", vm="shop", pid="1"}', values: 1x30}
      - {series: 'vmpulse_vm_start_time_seconds{pod="p", vm="shop", pid="1"}', values: 0x9 590x4 890x4 1190x10}
    alert_rule_test:
      - {alertname: VmpulseVmRestarting, eval_time: 19m, exp_alerts: []}
      - alertname: VmpulseVmRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, pod: p, vm: shop}
            exp_annotations: &restarted
              summary: "`shop` has restarted 3 times in half an hour."
              runbook_url: docs/alerts.md#vmpulsevmrestarting

  - name: Crashes under changing process and container ids are restarts
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7", container_id="a"}', values: 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7", container_id="a"}', values: 0x7 stale}
      - {series: 'vmpulse_vm_clean_exit{vm="shop", pid="7", container_id="a"}', values: _x3 0x4 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="8", container_id="b"}', values: _x3 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="8", container_id="b"}', values: _x3 180x7 stale}
      - {series: 'vmpulse_vm_clean_exit{vm="shop", pid="8", container_id="b"}', values: _x6 0x4 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="9", container_id="c"}', values: _x6 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="9", container_id="c"}', values: _x6 360x7 stale}
      - {series: 'vmpulse_vm_clean_exit{vm="shop", pid="9", container_id="c"}', values: _x9 0x4 stale}
    alert_rule_test:
      - alertname: VmpulseVmRestarting
        eval_time: 10m
        exp_alerts:
          - {exp_labels: {severity: warning, vm: shop}, exp_annotations: *restarted}

  - name: Runs of a tool, and one restart of each of three replicas, are no restart loop
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="javac", pid="7"}', values: 1 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="javac", pid="7"}', values: 0x5 stale}
      - {series: 'vmpulse_vm_up{vm="javac", pid="8"}', values: _x2 1 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="javac", pid="8"}', values: _x2 120x5 stale}
      - {series: 'vmpulse_vm_up{vm="javac", pid="9"}', values: _x4 1 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="javac", pid="9"}', values: _x4 240x5 stale}
      - {series: 'vmpulse_vm_up{vm="javac", pid="10"}', values: _x6 1 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="javac", pid="10"}', values: _x6 360x5 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="1", container_id="a"}', values: 0x9 590x30}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="1", container_id="b"}', values: 0x10 650x29}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="1", container_id="c"}', values: 0x11 710x28}
    promql_expr_test: *nothing_ever_fired

  - name: A deadlock is reported, through a failed scrape
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x6 stale 1x10}
      - {series: 'jvm_threads_deadlocked{vm="shop", pid="7"}', values: 0x4 2 2 stale 2x10}
    alert_rule_test:
      - alertname: VmpulseDeadlock
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7"}
            exp_annotations:
              summary: 2 threads of `shop` are deadlocked.
              runbook_url: docs/alerts.md#vmpulsedeadlock

  - name: A cycle that undoes itself and another exporter's series are no deadlock
    interval: 1m
    input_series:
      - {series: 'jvm_threads_deadlocked{vm="shop", pid="7"}', values: 0x4 2 0x34}
      - {series: 'jvm_threads_deadlocked{vm="deleted", pid="1"}', values: 0x4 2 stale}
      - {series: 'jvm_threads_deadlocked{job="jmx_exporter"}', values: 2x40}
    promql_expr_test: *nothing_ever_fired
