# JNI handle leaks. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A fast leak is reported by library within a quarter of an hour, and ends with its VM
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{pod="p", vm="shop", pid="1"}', values: 1x19 0x4 stale}
      - {series: 'vmpulse_jni_live_handles{pod="p", vm="shop", pid="1", kind="global", library="libleak.so"}', values: 0+600x19 11500x4 stale}
      - {series: 'vmpulse_jni_live_handles{pod="p", vm="shop", pid="1", kind="global", library="libnet.so"}', values: 40x24 stale}
    alert_rule_test:
      - alertname: VmpulseJniHandleLeak
        eval_time: 15m
        exp_alerts: &fast
          - exp_labels: {severity: warning, pod: p, vm: shop, pid: "1", kind: global, library: libleak.so}
            exp_annotations:
              summary: "`libleak.so` leaks 10.00 `global` JNI handles a second in `shop`."
              runbook_url: docs/alerts.md#vmpulsejnihandleleak
      - {alertname: VmpulseJniHandleLeak, eval_time: 20m, exp_alerts: []}

  - name: A predecessor with the same labels and more handles does not hide a leak
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{pod="p", vm="shop", pid="1"}', values: 0x29 1795x30}
      - {series: 'vmpulse_jni_live_handles{pod="p", vm="shop", pid="1", kind="global", library="libleak.so"}', values: 900000x29 0+600x30}
    alert_rule_test:
      - {alertname: VmpulseJniHandleLeak, eval_time: 52m, exp_alerts: *fast}
