# VMs and exporters that end after a long time. Rules are evaluated seldom, so that it passes quickly.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 5m

tests:
  - name: A service that ran for hours and now keeps exiting is restarting, but tools beside a daemon are not
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="6"}', values: 1x399 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="6"}', values: 0x404 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: _x400 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: _x400 24000x7 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="8"}', values: _x403 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="8"}', values: _x403 24180x7 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="9"}', values: _x406 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="9"}', values: _x406 24360x7 stale}
      - {series: 'vmpulse_vm_up{vm="build", pid="16"}', values: 1x420}
      - {series: 'vmpulse_vm_start_time_seconds{vm="build", pid="16"}', values: 0x420}
      - {series: 'vmpulse_vm_up{vm="build", pid="17"}', values: _x400 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="build", pid="17"}', values: _x400 24000x7 stale}
      - {series: 'vmpulse_vm_up{vm="build", pid="18"}', values: _x403 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="build", pid="18"}', values: _x403 24180x7 stale}
      - {series: 'vmpulse_vm_up{vm="build", pid="19"}', values: _x406 1x2 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="build", pid="19"}', values: _x406 24360x7 stale}
    alert_rule_test:
      - alertname: VmpulseVmRestarting
        eval_time: 410m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop}
            exp_annotations:
              summary: "`shop` has restarted 3 times in half an hour."
              runbook_url: docs/alerts.md#vmpulsevmrestarting

  - name: A gap in the scrapes does not make old VMs short-lived
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="6"}', values: 1x399 stale _x8 1x24 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="6"}', values: 0x399 stale _x8 0x29 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x399 stale _x8 1x24 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x399 stale _x8 0x29 stale}
      - {series: 'vmpulse_vm_up{vm="shop", pid="8"}', values: 1x399 stale _x8 1x24 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="8"}', values: 0x399 stale _x8 0x29 stale}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[2h])', eval_time: 460m, exp_samples: []}

  - name: A VM that stays down is reported under its last name until it is back, though a replica and a tool run
    interval: 1m
    input_series:
      - {series: 'up{job="j", instance="a"}', values: 1x150}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="shop-1.0", pid="6"}', values: 0x44 stale}
      - {series: 'vmpulse_vm_up{job="j", instance="a", vm="shop-1.0", pid="6"}', values: 1x39 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="shop-1.1", pid="7"}', values: _x41 2460x53 stale}
      - {series: 'vmpulse_vm_up{job="j", instance="a", vm="shop-1.1", pid="7"}', values: _x41 1x48 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="shop-1.1", pid="9"}', values: _x130 7800x20}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="jshell", pid="8"}', values: _x92 5520x58}
      - {series: 'up{job="j", instance="b"}', values: 1x150}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="b", vm="shop-1.1", pid="7"}', values: 0x150}
    alert_rule_test:
      - {alertname: VmpulseVmDown, eval_time: 85m, exp_alerts: []}
      - alertname: VmpulseVmDown
        eval_time: 95m
        exp_alerts:
          - exp_labels: {severity: critical, job: j, instance: a, vm: shop-1.1}
            exp_annotations:
              summary: "`shop-1.1` has ended, and nothing has taken its place."
              runbook_url: docs/alerts.md#vmpulsevmdown
      - alertname: VmpulseVmDown
        eval_time: 125m
        exp_alerts:
          - exp_labels: {severity: critical, job: j, instance: a, vm: shop-1.1}
            exp_annotations:
              summary: "`shop-1.1` has ended, and nothing has taken its place."
              runbook_url: docs/alerts.md#vmpulsevmdown
      - {alertname: VmpulseVmDown, eval_time: 130m, exp_alerts: []}

  - name: One of a host's two old workers, and a service's last container, are reported
    interval: 1m
    input_series:
      - {series: 'up{job="j", instance="a"}', values: 1x150}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="worker-1", pid="6"}', values: 0x94 stale}
      - {series: 'vmpulse_vm_up{job="j", instance="a", vm="worker-1", pid="6"}', values: 1x89 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="worker-2", pid="7"}', values: 0x150}
      - series: vmpulse_vm_start_time_seconds{job="j", instance="a", container_id="c", vm="shop", pid="1"}
        values: 0x94 stale
      - {series: 'vmpulse_vm_up{job="j", instance="a", container_id="c", vm="shop", pid="1"}', values: 1x89 0x4 stale}
    alert_rule_test:
      - alertname: VmpulseVmDown
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, job: j, instance: a, vm: worker-1}
            exp_annotations:
              summary: "`worker-1` has ended, and nothing has taken its place."
              runbook_url: docs/alerts.md#vmpulsevmdown
          - exp_labels: {severity: critical, job: j, instance: a, vm: shop}
            exp_annotations:
              summary: "`shop` has ended, and nothing has taken its place."
              runbook_url: docs/alerts.md#vmpulsevmdown

  - name: A tool, a release, a replaced pod and a container that moved to another node are not down
    interval: 1m
    input_series:
      - {series: 'up{job="j", instance="a"}', values: 1x150}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="maven", pid="5"}', values: _x10 600x24 stale}
      - {series: 'vmpulse_vm_up{job="j", instance="a", vm="maven", pid="5"}', values: _x10 1x19 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="shop-1.0", pid="6"}', values: 0x64 stale}
      - {series: 'vmpulse_vm_up{job="j", instance="a", vm="shop-1.0", pid="6"}', values: 1x59 0x4 stale}
      - series: vmpulse_vm_start_time_seconds{job="j", instance="a", vm="shop-1.1-SNAPSHOT", pid="7"}
        values: _x50 3000x100
      - {series: 'up{job="j", instance="pod"}', values: 1x59 stale}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="pod", vm="cart", pid="1"}', values: 0x59 stale}
      - series: vmpulse_vm_start_time_seconds{job="j", instance="a", container_id="c", vm="mail", pid="1"}
        values: 0x64 stale
      - {series: 'vmpulse_vm_up{job="j", instance="a", container_id="c", vm="mail", pid="1"}', values: 1x59 0x4 stale}
      - series: vmpulse_vm_start_time_seconds{job="j", instance="b", container_id="d", vm="mail", pid="1"}
        values: 0x150
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[90m])', eval_time: 90m, exp_samples: []}

  - name: An exporter that is down is reported in place of its VMs, and another job's target is not
    interval: 1m
    input_series:
      - {series: 'up{job="j", instance="a"}', values: 1x39 0x30}
      - {series: 'vmpulse_exporter_build_info{job="j", instance="a"}', values: 1x39 stale}
      - {series: 'vmpulse_vm_start_time_seconds{job="j", instance="a", vm="shop", pid="7"}', values: 0x39 stale}
      - {series: 'up{job="vmpulse", instance="never"}', values: 0x70}
      - {series: 'up{job="node", instance="a"}', values: 0x70}
    alert_rule_test:
      - alertname: VmpulseExporterDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical, job: j, instance: a}
            exp_annotations:
              summary: "Prometheus cannot scrape the exporter at `a`, so its VMs are not monitored."
              runbook_url: docs/alerts.md#vmpulseexporterdown
          - exp_labels: {severity: critical, job: vmpulse, instance: never}
            exp_annotations:
              summary: "Prometheus cannot scrape the exporter at `never`, so its VMs are not monitored."
              runbook_url: docs/alerts.md#vmpulseexporterdown
      - {alertname: VmpulseVmDown, eval_time: 60m, exp_alerts: []}
