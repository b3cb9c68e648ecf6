# Busy threads and throttling. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A thread that begins to spin is named, and not those that have always polled
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x30}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x30}
      - series: vmpulse_estimated_busy_seconds_total{vm="shop", pid="7", pool="ring", site="d.Wait.spin"}
        values: 0+120x30
      - series: vmpulse_estimated_busy_seconds_total{vm="shop", pid="7", pool="http", site="a.Price.round", caller="a.Cart.show"}
        values: _x12 0+54x18
    alert_rule_test:
      - {alertname: VmpulseThreadSpinning, eval_time: 22m, exp_alerts: []}
      - alertname: VmpulseThreadSpinning
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "One method keeps at least 90% of a core busy in `shop`. The busiest method is `a.Price.round`, called from `a.Cart.show` (`http`)."
              runbook_url: docs/alerts.md#vmpulsethreadspinning

  - name: Load in many methods, a short job and a start-up's throttling raise nothing
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x30}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x30}
      - series: vmpulse_estimated_busy_seconds_total{vm="shop", pid="7", pool="http", site="a.Cart.add"}
        values: _x10 0+24x20
      - series: vmpulse_estimated_busy_seconds_total{vm="shop", pid="7", pool="http", site="a.Cart.show"}
        values: _x10 0+24x20
      - series: vmpulse_estimated_busy_seconds_total{vm="shop", pid="7", pool="http", site="a.Cart.pay"}
        values: _x10 0+24x20
      - series: vmpulse_estimated_busy_seconds_total{vm="shop", pid="7", pool="job", site="a.Job.run"}
        values: _x10 0+60x6 360x14
      - {series: 'vmpulse_container_cpu_throttled_seconds_total{vm="shop", pid="7"}', values: 0+60x4 240+3x26}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: Throttling names the busiest pool where no thread is busy
    interval: 1m
    input_series:
      - {series: 'vmpulse_container_cpu_throttled_seconds_total{vm="shop", pid="7"}', values: 0+30x20}
      - {series: 'vmpulse_thread_pool_cpu_seconds_total{vm="shop", pid="7", pool="http"}', values: 0+24x20}
      - {series: 'vmpulse_thread_pool_cpu_seconds_total{vm="shop", pid="7", pool="GC Thread"}', values: 0+6x20}
    alert_rule_test:
      - alertname: VmpulseContainerThrottled
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "The CPU limit holds `shop` back for 0.50 seconds in every second. The busiest pool of threads is `http`."
              runbook_url: docs/alerts.md#vmpulsecontainerthrottled
