# Waits for pools on a service's second day. Rules are evaluated seldom, so that the day passes quickly.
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
