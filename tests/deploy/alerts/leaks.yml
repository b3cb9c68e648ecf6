# Leaks that show within an hour. Series have one sample a minute. Where a summary gives a
# size, the samples at 20m and 21m are equal, because only Prometheus 2 has the former in its range.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: Each leak names what grows, and not what is large
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x30}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x30}
      - {series: 'jvm_memory_max_bytes{vm="shop", pid="7", area="heap"}', values: 1e9x30}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 4e8+1e7x20 600000000+1e7x9}
      - {series: 'vmpulse_estimated_live_bytes{vm="shop", pid="7", class="byte[]", site="a.Cache.load"}', values: 3e8x30}
      - series: vmpulse_estimated_live_bytes{vm="shop", pid="7", class="a.Order", site="a.Audit.keep", caller="a.Cart.pay"}
        values: 0+1e7x20 200000000+1e7x9
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Arena.grow"}', values: 536870912x30}
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Export.write"}', values: 0+10485760x20 209715200+10485760x9}
      - {series: 'vmpulse_process_threads{vm="shop", pid="7"}', values: 400+10x20 600+10x9}
      - {series: 'vmpulse_site_threads{vm="shop", pid="7", site="t.Pool.start"}', values: 350x30}
      - {series: 'vmpulse_site_threads{vm="shop", pid="7", site="a.Mail.send"}', values: 0+10x20 200+10x9}
      - {series: 'vmpulse_class_loaders{vm="shop", pid="7", class="a.Plugin"}', values: 0+10x20 200+10x9}
      - series: vmpulse_class_loaders{vm="shop", pid="7", class="jdk.internal.reflect.DelegatingClassLoader"}
        values: 500+5x20 600+5x9
      - {series: 'vmpulse_site_class_loaders{vm="shop", pid="7", site="a.Rules.compile"}', values: 0+10x20 200+10x9}
      - {series: 'vmpulse_site_class_loaders{vm="shop", pid="7", site="s.Beans.call"}', values: 500+5x20 600+5x9}
    alert_rule_test:
      - {alertname: VmpulseHeapLeak, eval_time: 15m, exp_alerts: []}
      - alertname: VmpulseHeapLeak
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Live objects keep growing in `shop`, and fill 50% of its heap. What grows most is allocated in `a.Audit.keep`, called from `a.Cart.pay` (`a.Order`)."
              runbook_url: docs/alerts.md#vmpulseheapleak
      - alertname: VmpulseDirectMemoryLeak
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Direct memory keeps growing in `shop`, and has reached 712MiB. What grows most is allocated in `a.Export.write`."
              runbook_url: docs/alerts.md#vmpulsedirectmemoryleak
      - alertname: VmpulseThreadLeak
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "`shop` keeps gaining threads, and has 600. What grows most is started in `a.Mail.send`."
              runbook_url: docs/alerts.md#vmpulsethreadleak
      - alertname: VmpulseClassLoaderLeak
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7", class: a.Plugin}
            exp_annotations:
              summary: "`shop` keeps gaining class loaders, and has 200 of the class `a.Plugin`. What grows most is loaded in `a.Rules.compile`."
              runbook_url: docs/alerts.md#vmpulseclassloaderleak

  - name: Where no site is known, threads name their pool, and the buffer pool shows a leak
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x30}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x30}
      - {series: 'vmpulse_process_threads{vm="shop", pid="7"}', values: 400+10x20 600+10x9}
      - {series: 'vmpulse_thread_pool_threads{vm="shop", pid="7", pool="Timer"}', values: 0+10x20 200+10x9}
      - {series: 'jvm_buffer_pool_used_bytes{vm="shop", pid="7", pool="direct"}', values: 0+10485760x20 209715200+10485760x9}
    alert_rule_test:
      - alertname: VmpulseThreadLeak
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "`shop` keeps gaining threads, and has 600. What grows most is the pool `Timer`."
              runbook_url: docs/alerts.md#vmpulsethreadleak
      - alertname: VmpulseDirectMemoryLeak
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Direct memory keeps growing in `shop`, and has reached 200MiB."
              runbook_url: docs/alerts.md#vmpulsedirectmemoryleak

  - name: Caches and pools that fill, a server's full pool and an estimate that drifts are no leak
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x45}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x45}
      - {series: 'jvm_memory_max_bytes{vm="shop", pid="7", area="heap"}', values: 1e9x45}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 1e8+5e7x10 6e8x35}
      - series: vmpulse_estimated_live_bytes{vm="shop", pid="7", class="byte[]", site="a.Cache.load"}
        values: 0+5e7x10 5e8x9 5e8+4e6x25
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Arena.grow"}', values: 0+1e8x8 8e8x37}
      - {series: 'vmpulse_process_threads{vm="shop", pid="7"}', values: 50+10x25 300x9 900x10}
      - {series: 'vmpulse_class_loaders{vm="shop", pid="7", class="a.Plugin"}', values: 0x9 400x35}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[45m])', eval_time: 45m, exp_samples: []}

  - name: A native leak is reported in a VM's first hour, although most of its heap is not yet resident
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x50}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x50}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="shop", pid="7"}', values: 5e8+5242880x50}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 1e8x50}
      - {series: 'jvm_memory_pool_committed_bytes{vm="shop", pid="7", pool="G1 Old Gen"}', values: 8e9x50}
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="7", site="a.Io.read"}', values: 0+1e5x50}
      - {series: 'vmpulse_vm_up{vm="shop", pid="8"}', values: 1x50}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="8"}', values: 0x50}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="shop", pid="8"}', values: 5e8+5242880x50}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="8", pool="G1 Old Gen"}', values: 1e8x50}
      - {series: 'vmpulse_estimated_direct_bytes{vm="shop", pid="8", site="a.Io.read"}', values: 0+5242880x50}
    alert_rule_test:
      - {alertname: VmpulseNativeMemoryLeak, eval_time: 40m, exp_alerts: []}
      - alertname: VmpulseNativeMemoryLeak
        eval_time: 46m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Outside its memory pools, `shop` grows by at least 300MiB an hour."
              runbook_url: docs/alerts.md#vmpulsenativememoryleak
          - exp_labels: {severity: warning, vm: shop, pid: "8"}
            exp_annotations:
              summary: "Outside its memory pools, `shop` grows by at least 300MiB an hour. Direct memory grows in `a.Io.read`."
              runbook_url: docs/alerts.md#vmpulsenativememoryleak

  - name: A heap that becomes resident, also after a restart, and a warm-up are no native leak
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x9 600x65}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="shop", pid="7"}', values: 3e9x9 3e8+1e7x65}
      - {series: 'jvm_memory_pool_used_bytes{vm="shop", pid="7", pool="PS Eden Space"}', values: 2e9x9 0+1e7x65}
      - {series: 'vmpulse_vm_start_time_seconds{vm="warm", pid="8"}', values: 0x75}
      - {series: 'vmpulse_process_anonymous_memory_bytes{vm="warm", pid="8"}', values: 3e8+2e7x15 6e8x60}
      - {series: 'jvm_memory_pool_used_bytes{vm="warm", pid="8", pool="G1 Old Gen"}', values: 1e8x75}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[75m])', eval_time: 75m, exp_samples: []}
