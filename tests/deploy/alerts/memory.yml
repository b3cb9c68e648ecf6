# Memory and descriptors that are nearly used up, or have run out. Series have one sample a minute.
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

  - name: A full heap in which nothing grows names its largest part
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 9.5e8x10}
      - {series: 'jvm_memory_pool_max_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 1e9x10}
      - {series: 'vmpulse_estimated_live_bytes{vm="shop", pid="7", class="byte[]", site="a.Cache.load"}', values: 8e8x10}
      - {series: 'vmpulse_estimated_live_bytes{vm="shop", pid="7", class="a.Cart", site="a.Cart.add"}', values: 1e7+1e6x10}
    alert_rule_test:
      - alertname: VmpulseHeapFilling
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7", pool: G1 Old Gen}
            exp_annotations:
              summary: "`G1 Old Gen` of `shop` stays 95% full. The largest part is allocated in `a.Cache.load` (`byte[]`)."
              runbook_url: docs/alerts.md#vmpulseheapfilling

  - name: An OutOfMemoryError is reported at once with the culprit of its kind, and after its VM has died
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x14 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x19 stale}
      - {series: 'vmpulse_out_of_memory_errors_total{vm="shop", pid="7", kind="heap"}', values: 0x14 1x4 stale}
      - {series: 'vmpulse_out_of_memory_errors_total{vm="shop", pid="7", kind="direct"}', values: 0x19 stale}
      - series: vmpulse_estimated_live_bytes{vm="shop", pid="7", class="a.Order", site="a.Audit.keep"}
        values: 0+1e7x19 stale
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Io.read"}', values: 0+1e5x19 stale}
    alert_rule_test:
      - {alertname: VmpulseOutOfMemory, eval_time: 14m, exp_alerts: []}
      - alertname: VmpulseOutOfMemory
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7", kind: heap}
            exp_annotations:
              summary: "`shop` has run out of memory, of the kind `heap`. What grows most is allocated in `a.Audit.keep` (`a.Order`)."
              runbook_url: docs/alerts.md#vmpulseoutofmemory
      - {alertname: VmpulseOutOfMemory, eval_time: 26m, exp_alerts: []}

  - name: An error before a VM's first scrape is reported, unless the VM is old
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: _x20 1190x5}
      - {series: 'vmpulse_out_of_memory_errors_total{vm="shop", pid="7", kind="threads"}', values: _x20 1x5}
      - {series: 'vmpulse_vm_start_time_seconds{vm="old", pid="8"}', values: _x20 0x5}
      - {series: 'vmpulse_out_of_memory_errors_total{vm="old", pid="8", kind="heap"}', values: _x20 4x5}
    alert_rule_test:
      - alertname: VmpulseOutOfMemory
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7", kind: threads}
            exp_annotations:
              summary: "`shop` has run out of memory, of the kind `threads`."
              runbook_url: docs/alerts.md#vmpulseoutofmemory

  - name: Metaspace, the container and descriptors are reported near their limits
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 9.5e7x10}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 7e7x10}
      - {series: 'jvm_memory_pool_max_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 1e8x10}
      - {series: 'vmpulse_site_class_loaders{vm="shop", pid="7", site="a.Rules.compile"}', values: 0+10x10}
      - {series: 'vmpulse_container_memory_used_bytes{vm="shop", pid="7"}', values: 9.6e8x10}
      - {series: 'vmpulse_container_memory_limit_bytes{vm="shop", pid="7"}', values: 1e9x10}
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Io.read"}', values: 0+1e7x10}
      - {series: 'vmpulse_process_open_fds{vm="shop", pid="7"}', values: 900x10}
      - {series: 'vmpulse_process_max_fds{vm="shop", pid="7"}', values: 1000x10}
    alert_rule_test:
      - alertname: VmpulseMetaspaceFilling
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7", pool: Metaspace}
            exp_annotations:
              summary: "`Metaspace` of `shop` stays 95% full. What grows most is loaded in `a.Rules.compile`."
              runbook_url: docs/alerts.md#vmpulsemetaspacefilling
      - alertname: VmpulseContainerMemoryHigh
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "The container of `shop` uses 96% of its memory limit. Direct memory grows in `a.Io.read`."
              runbook_url: docs/alerts.md#vmpulsecontainermemoryhigh
      - alertname: VmpulseFileDescriptorsHigh
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "`shop` uses 90% of the file descriptors that it may open."
              runbook_url: docs/alerts.md#vmpulsefiledescriptorshigh

  - name: Metaspace that is unlimited or has been freed, and brief peaks, are not near a limit
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 9.5e7x15}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 3e7x15}
      - {series: 'jvm_memory_pool_max_bytes{vm="shop", pid="7", pool="Metaspace"}', values: 1e8x15}
      - {series: 'jvm_memory_pool_committed_bytes{vm="free", pid="8", pool="Metaspace"}', values: 9.5e7x15}
      - {series: 'jvm_memory_pool_used_bytes{vm="free", pid="8", pool="Metaspace"}', values: 9e7x15}
      - {series: 'jvm_memory_pool_max_bytes{vm="free", pid="8", pool="Metaspace"}', values: -1x15}
      - {series: 'vmpulse_container_memory_used_bytes{vm="shop", pid="7"}', values: 5e8x4 9.9e8x2 5e8x8}
      - {series: 'vmpulse_container_memory_limit_bytes{vm="shop", pid="7"}', values: 1e9x15}
      - {series: 'vmpulse_process_open_fds{vm="shop", pid="7"}', values: 50x4 990x2 50x8}
      - {series: 'vmpulse_process_max_fds{vm="shop", pid="7"}', values: 1000x15}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[15m])', eval_time: 15m, exp_samples: []}

  - name: Another VM's heap fills if collections do not free it, and not if garbage merely waits
    interval: 1m
    input_series:
      - {series: 'vmpulse_heap_max_bytes{vm="leaky", pid="1"}', values: 1000x30}
      - {series: 'vmpulse_heap_used_bytes{vm="leaky", pid="1"}', values: 950x30}
      - {series: 'vmpulse_gc_collections_total{vm="leaky", pid="1", kind="major"}', values: 0+5x30}
      - {series: 'vmpulse_heap_max_bytes{vm="idle", pid="2"}', values: 1000x30}
      - {series: 'vmpulse_heap_used_bytes{vm="idle", pid="2"}', values: 950x30}
      - {series: 'vmpulse_gc_collections_total{vm="idle", pid="2", kind="major"}', values: 3x30}
      - {series: 'vmpulse_heap_max_bytes{vm="busy", pid="3"}', values: 1000x30}
      - {series: 'vmpulse_heap_used_bytes{vm="busy", pid="3"}', values: 950x7 400 950x7 400 950x7 400}
      - {series: 'vmpulse_heap_used_bytes{vm="unlimited", pid="4"}', values: 950x30}
    alert_rule_test:
      - alertname: VmpulseHeapFilling
        eval_time: 24m
        exp_alerts:
          - exp_labels: {severity: critical, vm: leaky, pid: "1", pool: heap}
            exp_annotations:
              summary: "`heap` of `leaky` stays 95% full."
              runbook_url: docs/alerts.md#vmpulseheapfilling
