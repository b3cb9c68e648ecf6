# The heap, and memory outside it. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A full old generation is reported on G1, with the agent on ZGC, and without it on Parallel
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_used_bytes{vm="g1", pid="7", pool="G1 Old Gen"}', values: 5e8x9 9.5e8x30}
      - {series: 'jvm_memory_pool_collection_used_bytes{vm="g1", pid="7", pool="G1 Old Gen"}', values: 0x40}
      - {series: 'jvm_memory_pool_max_bytes{vm="g1", pid="7", pool="G1 Old Gen"}', values: 1e9x40}
      - {series: 'jvm_memory_pool_collection_used_bytes{vm="z", pid="8", pool="ZHeap"}', values: 5e8x9 9.4e8x30}
      - {series: 'jvm_memory_pool_max_bytes{vm="z", pid="8", pool="ZHeap"}', values: 1e9x40}
      - {series: 'jvm_memory_pool_used_bytes{vm="ps", pid="9", pool="PS Old Gen"}', values: 5e8x9 9.8e8x30}
      - {series: 'jvm_memory_pool_max_bytes{vm="ps", pid="9", pool="PS Old Gen"}', values: 1e9x40}
      - {series: 'vmpulse_gc_collections_total{vm="ps", pid="9", kind="major"}', values: 0x9 1+2x30}
    alert_rule_test:
      - {alertname: VmpulseHeapFilling, eval_time: 18m, exp_alerts: []}
      - alertname: VmpulseHeapFilling
        eval_time: 26m
        exp_alerts:
          - exp_labels: {severity: critical, vm: g1, pid: "7", pool: G1 Old Gen}
            exp_annotations:
              summary: "`G1 Old Gen` of `g1` stays 95% full."
              runbook_url: docs/alerts.md#vmpulseheapfilling
          - exp_labels: {severity: critical, vm: z, pid: "8", pool: ZHeap}
            exp_annotations:
              summary: "`ZHeap` of `z` stays 94% full."
              runbook_url: docs/alerts.md#vmpulseheapfilling
          - exp_labels: {severity: critical, vm: ps, pid: "9", pool: PS Old Gen}
            exp_annotations:
              summary: "`PS Old Gen` of `ps` stays 98% full."
              runbook_url: docs/alerts.md#vmpulseheapfilling

  - name: Garbage that awaits a collection, a stale figure, no limit and another exporter are not a full heap
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_used_bytes{vm="ps", pid="7", pool="PS Old Gen"}', values: 9.2e8+1e6x39 3e8x20}
      - {series: 'jvm_memory_pool_max_bytes{vm="ps", pid="7", pool="PS Old Gen"}', values: 1e9x60}
      - {series: 'vmpulse_gc_collections_total{vm="ps", pid="7", kind="major"}', values: 4x39 5x20}
      - {series: 'vmpulse_gc_collections_total{vm="ps", pid="7", kind="minor"}', values: 0+20x60}
      - {series: 'jvm_memory_pool_used_bytes{vm="g1", pid="8", pool="G1 Old Gen"}', values: 4e8x60}
      - {series: 'jvm_memory_pool_collection_used_bytes{vm="g1", pid="8", pool="G1 Old Gen"}', values: 9.6e8x60}
      - {series: 'jvm_memory_pool_max_bytes{vm="g1", pid="8", pool="G1 Old Gen"}', values: 1e9x60}
      - {series: 'jvm_memory_pool_used_bytes{vm="unlimited", pid="9", pool="G1 Old Gen"}', values: 9.5e8x60}
      - {series: 'jvm_memory_pool_max_bytes{vm="unlimited", pid="9", pool="G1 Old Gen"}', values: -1x60}
      - {series: 'jvm_memory_pool_used_bytes{job="jmx_exporter", pool="G1 Old Gen"}', values: 9.5e8x60}
      - {series: 'jvm_memory_pool_max_bytes{job="jmx_exporter", pool="G1 Old Gen"}', values: 1e9x60}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 1h, exp_samples: []}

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
        eval_time: 320m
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
