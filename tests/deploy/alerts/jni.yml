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
          - exp_labels: &leak {severity: warning, pod: p, vm: shop, pid: "1", kind: global, library: libleak.so}
            exp_annotations:
              summary: "`libleak.so` leaks 10.00 `global` JNI handles a second in `shop`."
              runbook_url: docs/alerts.md#vmpulsejnihandleleak
      - {alertname: VmpulseJniHandleLeak, eval_time: 20m, exp_alerts: []}

  - name: A slow leak is reported after hours
    interval: 1m
    input_series:
      - {series: 'vmpulse_jni_live_handles{pod="p", vm="shop", pid="1", kind="global", library="libleak.so"}', values: 500+3x260}
    alert_rule_test:
      - {alertname: VmpulseJniHandleLeak, eval_time: 3h, exp_alerts: []}
      - alertname: VmpulseJniHandleLeak
        eval_time: 255m
        exp_alerts:
          - exp_labels: *leak
            exp_annotations:
              summary: "`libleak.so` leaks 0.05 `global` JNI handles a second in `shop`."
              runbook_url: docs/alerts.md#vmpulsejnihandleleak

  - name: A predecessor with the same labels and more handles does not hide a leak
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{pod="p", vm="shop", pid="1"}', values: 0x29 1795x30}
      - {series: 'vmpulse_jni_live_handles{pod="p", vm="shop", pid="1", kind="global", library="libleak.so"}', values: 900000x29 0+600x30}
    alert_rule_test:
      - {alertname: VmpulseJniHandleLeak, eval_time: 52m, exp_alerts: *fast}

  - name: A warm-up, a cache that fills later and a trickle are no leak
    interval: 1m
    input_series:
      - {series: 'vmpulse_jni_live_handles{vm="shop", pid="7", kind="global", library="libwarm.so"}', values: 0+3000x9 27000x470}
      - {series: 'vmpulse_jni_live_handles{vm="shop", pid="7", kind="global", library="libcache.so"}', values: 100x299 100+3000x5 15100x180}
      - {series: 'vmpulse_jni_live_handles{vm="shop", pid="7", kind="weak", library="libfew.so"}', values: 10x79 11x79 12x79 13x79 14x79 15x80}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[9h])', eval_time: 8h, exp_samples: []}

  - name: Handles that pile up until a collection frees them are no leak, once that has been seen
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x125}
      - {series: 'vmpulse_jni_live_handles{vm="shop", pid="7", kind="global", library="libdb.so"}', values: 18000+600x4 0+600x34 0+600x39 0+600x39}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[3h])', eval_time: 2h, exp_samples: []}

  - name: A new pod's handles may follow the traffic as far as its predecessor's did
    interval: 1m
    input_series:
      - {series: 'vmpulse_jni_live_handles{pod="old", vm="shop", pid="1", kind="global", library="libdb.so"}', values: 2500x9 stale}
      - {series: 'vmpulse_jni_live_handles{pod="new", vm="shop", pid="1", kind="global", library="libdb.so"}', values: _x10 500+3x350}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[7h])', eval_time: 6h, exp_samples: []}
