# What becomes usual over hours and days. Rules are evaluated seldom, so that a day passes quickly.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 10m

tests:
  - name: A new VM's usual waits for futures are neither reported nor blamed, and yesterday's incident hides nothing
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x1400 stale}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="a.Client.call"}', values: 0+1200x1400 stale}
      - series: vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow"}
        values: 0x59 6000+6000x19 120000x1320 stale
      - {series: 'vmpulse_vm_up{vm="shop", pid="8"}', values: _x1480 1x30}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="8", site="a.Client.call"}', values: _x1480 0+1800x30}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="8", site="z.Bag.borrow"}', values: _x1500 600+600x10}
    alert_rule_test:
      - {alertname: VmpulsePoolExhausted, eval_time: 1490m, exp_alerts: []}
      - alertname: VmpulsePoolExhausted
        eval_time: 1510m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "8"}
            exp_annotations:
              summary: "At least 10 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted

  - name: A new pod may do what its predecessor did yesterday, but not many times that
    interval: 4m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{job="j", pod="new", vm="shop", pid="1"}', values: _x380 91200x20}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="old", vm="shop", pid="1", class="a.Usual"}', values: 0+1200x50 stale}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="old", vm="shop", pid="1", class="a.Worse"}', values: 0+1200x50 stale}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="new", vm="shop", pid="1", class="a.Usual"}', values: _x380 0+2400x20}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="new", vm="shop", pid="1", class="a.Worse"}', values: _x380 0+4800x20}
    alert_rule_test:
      - alertname: VmpulseContentionSurge
        eval_time: 26h
        exp_alerts:
          - exp_labels: {severity: warning, job: j, pod: new, vm: shop, pid: "1", class: a.Worse}
            exp_annotations:
              summary: On average, at least 5 threads of `shop` are blocked on `a.Worse`.
              runbook_url: docs/alerts.md#vmpulsecontentionsurge

  - name: A short job that runs every day is a surge on its first day only
    interval: 4m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="1"}', values: 0x390}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="1", class="a.B"}', values: 0x14 0+24000x5 120000x353 120000+24000x5 240000x10}
    promql_expr_test:
      - {expr: 'count(count_over_time(ALERTS{alertstate="firing"}[2h]))', eval_time: 2h, exp_samples: [{labels: "{}", value: 1}]}
      - {expr: 'count_over_time(ALERTS[2h])', eval_time: 26h, exp_samples: []}

  - name: Steady rates are no surge at any time of the first day or the second, nor after a release with a new name
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop-1.0", pid="7"}', values: 0x179 stale}
      - series: vmpulse_stack_trace_captures_total{vm="shop-1.0", pid="7", class="java.io.EOFException"}
        values: 0+60000x179 stale
      - {series: 'vmpulse_lock_park_seconds_total{vm="shop-1.0", pid="7", class="k.Sync"}', values: 0+1200x179 stale}
      - series: vmpulse_resource_wait_seconds_total{vm="shop-1.0", pid="7", site="a.Client.call"}
        values: 0+1200x179 stale
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop-1.1", pid="8"}', values: _x180 10800x1560}
      - series: vmpulse_stack_trace_captures_total{vm="shop-1.1", pid="8", class="java.io.EOFException"}
        values: _x180 0+60000x1560
      - {series: 'vmpulse_lock_park_seconds_total{vm="shop-1.1", pid="8", class="k.Sync"}', values: _x180 0+1200x1560}
      - series: vmpulse_resource_wait_seconds_total{vm="shop-1.1", pid="8", site="a.Client.call"}
        values: _x180 0+1200x1560
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[29h])', eval_time: 29h, exp_samples: []}

  - name: An incident on the first day is still reported after 50 minutes, and also in a VM that restarts during it
    interval: 1m
    input_series:
      - {series: 'vmpulse_agent_probe_enabled{vm="shop", pid="7", probe="resource_waits"}', values: 1x200}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x200}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.B"}', values: 0+600x120 79800+7800x80}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow"}', values: _x121 600+600x79}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="8"}', values: _x150 9000x50}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="8", site="z.Bag.borrow"}', values: _x150 0+600x50}
    alert_rule_test:
      - alertname: VmpulseExceptionSurge
        eval_time: 170m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7", class: a.B}
            exp_annotations:
              summary: "`shop` throws `a.B` at least 100 times a second."
              runbook_url: docs/alerts.md#vmpulseexceptionsurge
      - alertname: VmpulsePoolExhausted
        eval_time: 170m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "At least 10 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted
          - exp_labels: {severity: warning, vm: shop, pid: "8"}
            exp_annotations:
              summary: "At least 10 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted

  - name: A service that has never waited for a pool reports a new VM that waits from its start
    interval: 1m
    input_series:
      - {series: 'vmpulse_agent_probe_enabled{vm="shop", pid="6", probe="resource_waits"}', values: 1x119 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: _x120 7200x30}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow"}', values: _x120 0+600x30}
    alert_rule_test:
      - alertname: VmpulsePoolExhausted
        eval_time: 140m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "At least 10 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted
