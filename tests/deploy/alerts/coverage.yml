# What vmpulse cannot name, serve or read. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A family that is mostly overflow is reported, and so is the library's limit
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x60}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.B"}', values: 0+60x60}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="__overflow__"}', values: 0+300x60}
      - {series: 'vmpulse_jni_live_handles{vm="shop", pid="7", kind="global", library="__overflow__"}', values: 5000x60}
      - {series: 'vmpulse_library_overflows_total{vm="shop", pid="7", family="shop_calls_total", reason="series_limit"}', values: _x10 1x50}
    alert_rule_test:
      - alertname: VmpulseSeriesOverflow
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: info, vm: shop, pid: "7", family: vmpulse_stack_trace_captures_total}
            exp_annotations:
              summary: "`vmpulse_stack_trace_captures_total` of `shop` has reached its limit on series, so new label values are counted as overflow."
              runbook_url: docs/alerts.md#vmpulseseriesoverflow
          - exp_labels: {severity: info, vm: shop, pid: "7", family: vmpulse_jni_live_handles}
            exp_annotations:
              summary: "`vmpulse_jni_live_handles` of `shop` has reached its limit on series, so new label values are counted as overflow."
              runbook_url: docs/alerts.md#vmpulseseriesoverflow
          - exp_labels: {severity: info, vm: shop, pid: "7", family: shop_calls_total}
            exp_annotations:
              summary: "`shop_calls_total` of `shop` has reached its limit on series, so new label values are counted as overflow."
              runbook_url: docs/alerts.md#vmpulseseriesoverflow

  - name: A long tail or a trickle in the overflow series is not reported
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x60}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.B"}', values: 0+300x60}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="__overflow__"}', values: 0+60x60}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="shop", pid="7", class="__overflow__"}', values: 0+0.01x60}
    promql_expr_test: &nothing_ever_fired
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 1h, exp_samples: []}

  - name: Dropped series and unreadable files are reported when they last
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{instance="i", vm="shop", pid="7"}', values: 1x30}
      - {series: 'vmpulse_vm_dropped_series{instance="i", vm="shop", pid="7", reason="limit"}', values: _x5 120x25}
      - {series: 'vmpulse_exporter_unreadable_files{instance="i", source="perfdata"}', values: 0x4 2x25}
      - {series: 'vmpulse_exporter_unreadable_files{instance="i", source="segments"}', values: 0x30}
    alert_rule_test:
      - alertname: VmpulseSeriesDropped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: i, vm: shop, pid: "7", reason: limit}
            exp_annotations:
              summary: The exporter leaves out 120 series of `shop`, for the reason `limit`.
              runbook_url: docs/alerts.md#vmpulseseriesdropped
      - alertname: VmpulseVmUnreadable
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: i, source: perfdata}
            exp_annotations:
              summary: The exporter cannot read 2 files or folders of the source `perfdata`.
              runbook_url: docs/alerts.md#vmpulsevmunreadable

  - name: A passing conflict and another user's short-lived tool are not reported
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x60}
      - {series: 'vmpulse_vm_dropped_series{vm="shop", pid="7", reason="conflict"}', values: _x5 3x4 stale}
      - {series: 'vmpulse_exporter_unreadable_files{source="perfdata"}', values: 0x4 1x5 0x10 1x3 0x35}
    promql_expr_test: *nothing_ever_fired

  - name: A certificate that stays refused is reported, and one that was half written is not
    interval: 1m
    input_series:
      - {series: 'vmpulse_exporter_config_last_reload_successful{instance="a"}', values: 1x30}
      - {series: 'vmpulse_exporter_web_config_last_reload_successful{instance="a"}', values: 1x4 0x25}
      - {series: 'vmpulse_exporter_config_last_reload_successful{instance="b"}', values: 1x30}
      - {series: 'vmpulse_exporter_web_config_last_reload_successful{instance="b"}', values: 1x23 0 1x5}
    alert_rule_test:
      - alertname: VmpulseReloadFailed
        eval_time: 24m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The exporter has refused a new configuration or certificate, and still uses the old one.
              runbook_url: docs/alerts.md#vmpulsereloadfailed

  - name: A sidecar with no VM is reported, but not a machine with none or a pod whose JVM starts late
    interval: 1m
    input_series:
      - {series: 'vmpulse_exporter_vms{pod="proxy-1", state="up"}', values: 0x30}
      - {series: 'vmpulse_exporter_vms{pod="proxy-1", state="down"}', values: 0x30}
      - {series: 'vmpulse_exporter_vms{pod="shop-1", state="up"}', values: 0x10 1x20}
      - {series: 'vmpulse_exporter_vms{pod="shop-1", state="down"}', values: 0x30}
      - {series: 'vmpulse_exporter_vms{node="idle", state="up"}', values: 0x30}
    alert_rule_test:
      - alertname: VmpulseSidecarWithoutVm
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, pod: proxy-1}
            exp_annotations:
              summary: "The sidecar of the pod `proxy-1` finds no VM, so nothing there is monitored."
              runbook_url: docs/alerts.md#vmpulsesidecarwithoutvm
