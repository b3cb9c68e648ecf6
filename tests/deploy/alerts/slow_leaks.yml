# Leaks that take hours. Rules are evaluated seldom, so that the hours pass quickly.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 5m

tests:
  - name: A slow leak is reported after hours
    interval: 1m
    input_series:
      - {series: 'vmpulse_jni_live_handles{pod="p", vm="shop", pid="1", kind="global", library="libleak.so"}', values: 500+3x260}
    alert_rule_test:
      - {alertname: VmpulseJniHandleLeak, eval_time: 3h, exp_alerts: []}
      - alertname: VmpulseJniHandleLeak
        eval_time: 255m
        exp_alerts:
          - exp_labels: {severity: warning, pod: p, vm: shop, pid: "1", kind: global, library: libleak.so}
            exp_annotations:
              summary: "`libleak.so` leaks 0.05 `global` JNI handles a second in `shop`."
              runbook_url: docs/alerts.md#vmpulsejnihandleleak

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

  - name: Steady growth outside the heap is reported, also on ZGC, whose heap is not anonymous
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x330}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="shop", pid="7"}', values: 1.3e9+1048576x330}
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 6e8x330}
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="7", pool="G1 Eden Space"}', values: 4e8x330}
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 1e8+1048576x330}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="8"}', values: 0x330}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="shop", pid="8"}', values: 3e8+1048576x330}
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="8", pool="ZHeap"}', values: 8e9x330}
    alert_rule_test:
      - {alertname: VmpulseOffHeapGrowth, eval_time: 4h, exp_alerts: []}
      - alertname: VmpulseOffHeapGrowth
        eval_time: 330m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations: &growth
              summary: Outside its heap, `shop` grows by at least 60MiB an hour.
              runbook_url: docs/alerts.md#vmpulseoffheapgrowth
          - {exp_labels: {severity: warning, vm: shop, pid: "8"}, exp_annotations: *growth}

  - name: A growing heap, a heap that becomes resident, a warm-up and one step are not growth outside it
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="growing", pid="7"}', values: 0x400}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="growing", pid="7"}', values: 8e8+2e6x400}
      - {series: 'jvm_memory_pool_committed_bytes{vm="growing", pid="7", pool="Tenured Gen"}', values: 5e8+2e6x400}
      - {series: 'vmpulse_vm_start_time_seconds{vm="touching", pid="8"}', values: 0x400}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="touching", pid="8"}', values: 8e8+5e6x400}
      - {series: 'jvm_memory_pool_committed_bytes{vm="touching", pid="8", pool="G1 Old Gen"}', values: 8e9x400}
      - {series: 'vmpulse_vm_start_time_seconds{vm="nearly_touched", pid="6"}', values: 0x400}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="nearly_touched", pid="6"}', values: 2.05e9+8e5x400}
      - {series: 'jvm_memory_pool_committed_bytes{vm="nearly_touched", pid="6", pool="G1 Old Gen"}', values: 2e9x400}
      - {series: 'jvm_memory_pool_used_bytes{vm="nearly_touched", pid="6", pool="G1 Old Gen"}', values: 1.6e9+8e5x400}
      - {series: 'vmpulse_vm_start_time_seconds{vm="steps", pid="9"}', values: 0x400}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="steps", pid="9"}', values: 6e8+4e6x99 1e9x229 2e9x70}
      - {series: 'jvm_memory_pool_committed_bytes{vm="steps", pid="9", pool="G1 Old Gen"}', values: 5e8x400}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[7h])', eval_time: 400m, exp_samples: []}

  - name: A heap that leaks in a step at each rare collection is reported after three hours
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x220}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x220}
      - {series: 'jvm_memory_max_bytes{vm="shop", pid="7", area="heap"}', values: 1e9x220}
      - series: vmpulse_estimated_live_bytes{vm="shop", pid="7", class="a.Order", site="a.Audit.keep"}
        values: 4e8x49 4.2e8x49 4.4e8x49 4.6e8x49 4.8e8x20
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 5e8+4e5x220}
    alert_rule_test:
      - {alertname: VmpulseHeapLeak, eval_time: 170m, exp_alerts: []}
      - alertname: VmpulseHeapLeak
        eval_time: 200m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Live objects keep growing in `shop`, and fill 46% of its heap. What grows most is allocated in `a.Audit.keep` (`a.Order`)."
              runbook_url: docs/alerts.md#vmpulseheapleak

  - name: Direct buffers that pile up until a collection are no leak, once that has been seen
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x360}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x360}
      - series: vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Io.read"}
        values: 0+2e7x30 0x270 0+2e7x30 0x29
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[2h])', eval_time: 6h, exp_samples: []}
