# Time in collections and safepoints. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: Pauses of all kinds add up, and are not reported again as safepoints
    interval: 1m
    input_series:
      - {series: 'vmpulse_gc_pause_seconds_total{pod="p", vm="shop", pid="1", kind="minor"}', values: 0+4.5x30}
      - {series: 'vmpulse_gc_pause_seconds_total{pod="p", vm="shop", pid="1", kind="major"}', values: 0+4.5x30}
      - {series: 'vmpulse_safepoint_seconds_total{pod="p", vm="shop", pid="1"}', values: 0+9.2x30}
      - {series: 'vmpulse_safepoint_sync_seconds_total{pod="p", vm="shop", pid="1"}', values: 0+0.1x30}
    alert_rule_test:
      - alertname: VmpulseGcTimeHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, pod: p, vm: shop, pid: "1"}
            exp_annotations:
              summary: Garbage collection stops `shop` for 15% of the time.
              runbook_url: docs/alerts.md#vmpulsegctimehigh
      - {alertname: VmpulseSafepointTimeHigh, eval_time: 20m, exp_alerts: []}

  - name: Without hsperfdata the agent's pauses count, and not again as safepoints
    interval: 1m
    input_series:
      - {series: 'vmpulse_gc_pause_duration_seconds_sum{vm="shop", pid="1"}', values: 0+9x30}
      - {series: 'vmpulse_safepoint_seconds_total{vm="shop", pid="1"}', values: 0+9.2x30}
    alert_rule_test:
      - alertname: VmpulseGcTimeHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "1"}
            exp_annotations:
              summary: Garbage collection stops `shop` for 15% of the time.
              runbook_url: docs/alerts.md#vmpulsegctimehigh
      - {alertname: VmpulseSafepointTimeHigh, eval_time: 20m, exp_alerts: []}

  - name: Time to reach safepoints counts, also where the collector reports no pauses
    interval: 1m
    input_series:
      - {series: 'vmpulse_safepoint_seconds_total{vm="shop", pid="7"}', values: 0+3x30}
      - {series: 'vmpulse_safepoint_sync_seconds_total{vm="shop", pid="7"}', values: 0+9x30}
    alert_rule_test:
      - alertname: VmpulseSafepointTimeHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: Safepoints stop `shop` for 20% of the time, not counting GC pauses.
              runbook_url: docs/alerts.md#vmpulsesafepointtimehigh

  - name: Ordinary collections, one long pause and one heap dump are not reported
    interval: 1m
    input_series:
      - {series: 'vmpulse_gc_pause_seconds_total{vm="shop", pid="7", kind="minor"}', values: 0+1x40}
      - {series: 'vmpulse_gc_pause_seconds_total{vm="shop", pid="7", kind="major"}', values: 0x9 45x30}
      - {series: 'vmpulse_safepoint_seconds_total{vm="shop", pid="7"}', values: 0+1x9 55+1x9 115+1x20}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 40m, exp_samples: []}

  - name: Long pauses name the method that allocates most
    interval: 1m
    input_series:
      - {series: 'vmpulse_gc_pause_seconds_total{vm="shop", pid="7", kind="minor"}', values: 0+12x15}
      - series: vmpulse_estimated_site_allocated_bytes_total{vm="shop", pid="7", site="a.Report.render"}
        values: 0+1e10x15
      - {series: 'vmpulse_estimated_site_allocated_bytes_total{vm="shop", pid="7", site="a.Cart.show"}', values: 0+1e9x15}
    alert_rule_test:
      - alertname: VmpulseGcTimeHigh
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Garbage collection stops `shop` for 20% of the time. The most bytes are allocated in `a.Report.render`."
              runbook_url: docs/alerts.md#vmpulsegctimehigh
