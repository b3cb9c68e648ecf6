# Stuck locks, exhausted pools and pinned carriers. Series have one sample a minute, unless a test says otherwise.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A lock that sticks between minutes 9 and 10, with all its series new, is reported at 11 and clears at once
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - series: vmpulse_blocked_threads{vm="shop", pid="7", class="a.Log", site="a.Log.write", caller="a.Cart.show"}
        values: _x10 199x7 0x20
      - series: vmpulse_contention_site_seconds_total{vm="shop", pid="7", site="a.Log.write"}
        values: _x10 6000+11940x8 101520x20
      - series: vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.Log.roll", caller="a.Job.run"}
        values: _x10 6000+11940x8 101520x20
      - {series: 'vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.Old.hold"}', values: 900000+1x40}
    alert_rule_test:
      - {alertname: VmpulseThreadsBlocked, eval_time: 10m, exp_alerts: []}
      - alertname: VmpulseThreadsBlocked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "199 threads of `shop` are blocked on monitors or locks. The lock is held by `a.Log.roll`, called from `a.Job.run`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
      - {alertname: VmpulseThreadsBlocked, eval_time: 18m, exp_alerts: []}

  - name: The alert goes on through a change of holder and of waiters, and through a failed scrape
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x14 stale 1x10}
      - series: vmpulse_blocked_threads{vm="shop", pid="7", class="a.Log", site="a.Log.write"}
        values: 0x9 20 20 0 0 0 stale 0x10
      - series: vmpulse_blocked_threads{vm="shop", pid="7", class="a.Log", site="a.Log.flush"}
        values: _x12 20 20 20 stale 20x10
      - series: vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.First.hold"}
        values: 0x9 1200 2400 2400 2400 2400 stale 2400x10
      - series: vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.Second.hold"}
        values: _x12 1200 2400 3600 stale 6000+1200x10
    alert_rule_test:
      - alertname: VmpulseThreadsBlocked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "20 threads of `shop` are blocked on monitors or locks. The lock is held by `a.First.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
      - alertname: VmpulseThreadsBlocked
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "20 threads of `shop` are blocked on monitors or locks. The lock is held by `a.Second.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
      - alertname: VmpulseThreadsBlocked
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "20 threads of `shop` are blocked on monitors or locks. The lock is held by `a.Second.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
      - alertname: VmpulseThreadsBlocked
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "20 threads of `shop` are blocked on monitors or locks. The lock is held by `a.Second.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked

  - name: Without a known holder the waiters are named, and not a holder of some other lock
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - series: vmpulse_blocked_threads{vm="shop", pid="7", class="a.Sync", site="a.Cache.put", caller="a.<b>`"}
        values: 0x9 30x30
      - {series: 'vmpulse_blocked_threads{vm="shop", pid="7", class="a.Log", site="a.Log.write"}', values: 0x9 1x30}
      - {series: 'vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.Log.write"}', values: 0+60x40}
      - series: vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="__overflow__", caller="__overflow__"}
        values: 0x9 1800+1800x30
    alert_rule_test:
      - alertname: VmpulseThreadsBlocked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "31 threads of `shop` are blocked on monitors or locks. The holder is not known. Most wait in `a.Cache.put`, called from `a.?b??`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked

  - name: Each VM is told its own holder
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - {series: 'vmpulse_blocked_threads{vm="shop", pid="7", class="a.Log", site="a.Log.write"}', values: 10x40}
      - {series: 'vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.Host.hold"}', values: 0+600x40}
      - {series: 'vmpulse_vm_up{vm="shop", pid="7", container_id="c"}', values: 1x40}
      - series: vmpulse_blocked_threads{vm="shop", pid="7", container_id="c", class="a.Log", site="a.Log.write"}
        values: 20x40
      - {series: 'vmpulse_lock_holder_seconds_total{vm="shop", pid="7", container_id="c", site="a.Pod.hold"}', values: 0+1200x40}
      - {series: 'vmpulse_vm_up{vm="a\"b", pid="7"}', values: 1x40}
      - {series: 'vmpulse_blocked_threads{vm="a\"b", pid="7", class="a.Log", site="a.Log.write"}', values: 30x40}
      - {series: 'vmpulse_lock_holder_seconds_total{vm="a\"b", pid="7", site="a.Odd.hold"}', values: 0+1800x40}
    alert_rule_test:
      - alertname: VmpulseThreadsBlocked
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "10 threads of `shop` are blocked on monitors or locks. The lock is held by `a.Host.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
          - exp_labels: {severity: warning, vm: shop, pid: "7", container_id: c}
            exp_annotations:
              summary: "20 threads of `shop` are blocked on monitors or locks. The lock is held by `a.Pod.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
          - exp_labels: {severity: warning, vm: a"b, pid: "7"}
            exp_annotations:
              summary: "30 threads of `a\"b` are blocked on monitors or locks. The lock is held by `a.Odd.hold`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked

  - name: One thread that is blocked for good is reported for as long as it is
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x90}
      - {series: 'vmpulse_blocked_threads{vm="shop", pid="7", class="a.Job", site="a.Job.run"}', values: _x10 1x80}
      - {series: 'vmpulse_contention_site_seconds_total{vm="shop", pid="7", site="a.Job.run"}', values: _x10 50+60x80}
      - {series: 'vmpulse_lock_holder_seconds_total{vm="shop", pid="7", site="a.Job.export"}', values: _x10 50+60x80}
    alert_rule_test:
      - alertname: VmpulseThreadsBlocked
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "1 thread of `shop` is blocked on monitors or locks. The lock is held by `a.Job.export`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked
      - alertname: VmpulseThreadsBlocked
        eval_time: 90m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "1 thread of `shop` is blocked on monitors or locks. The lock is held by `a.Job.export`."
              runbook_url: docs/alerts.md#vmpulsethreadsblocked

  - name: A busy lock, a burst, threads that scrapes happen to see, and a dead VM raise nothing
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - series: vmpulse_blocked_threads{vm="shop", pid="7", class="a.Busy", site="a.Busy.add"}
        values: 0 1 0 2 0 2 1 2 3 1 2 2 1 1 3 2 1 2 1 3 2
      - {series: 'vmpulse_contention_site_seconds_total{vm="shop", pid="7", site="a.Busy.add"}', values: 0+100x20}
      - {series: 'vmpulse_vm_up{vm="burst", pid="8"}', values: 1x40}
      - {series: 'vmpulse_blocked_threads{vm="burst", pid="8", class="a.Log", site="a.Log.write"}', values: 0x9 200 0x30}
      - {series: 'vmpulse_contention_site_seconds_total{vm="burst", pid="8", site="a.Log.write"}', values: 0x9 1000 2000x30}
      - {series: 'vmpulse_vm_up{vm="cron", pid="9"}', values: 1x40}
      - {series: 'vmpulse_blocked_threads{vm="cron", pid="9", class="a.Log", site="a.Log.write"}', values: 8x40}
      - {series: 'vmpulse_contention_site_seconds_total{vm="cron", pid="9", site="a.Log.write"}', values: 0+16x40}
      - {series: 'vmpulse_vm_up{vm="dead", pid="6"}', values: 1x9 0x4 stale}
      - {series: 'vmpulse_blocked_threads{vm="dead", pid="6", class="a.Log", site="a.Log.write"}', values: 0x8 50x5 stale}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 40m, exp_samples: []}

  - name: With a scrape every 15 seconds, an exhausted pool clears at the first scrape without waiting
    interval: 15s
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x80}
      - series: vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow", caller="a.Cart.pay"}
        values: 0x36 750+750x23 18000x20
    alert_rule_test:
      - alertname: VmpulsePoolExhausted
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "At least 50 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`, called from `a.Cart.pay`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted
      - {alertname: VmpulsePoolExhausted, eval_time: 16m, exp_alerts: []}

  - name: A pool that runs out between minutes 9 and 10 is reported at 11, although its series is new
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - series: vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow", caller="a.Cart.pay"}
        values: _x10 3000+9000x5 48000x20
      - series: vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow", caller="a.Cart.show"}
        values: 0x9 600+2400x5 12600x20
    alert_rule_test:
      - {alertname: VmpulsePoolExhausted, eval_time: 10m, exp_alerts: []}
      - alertname: VmpulsePoolExhausted
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "At least 190 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`, called from `a.Cart.pay`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted
      - {alertname: VmpulsePoolExhausted, eval_time: 16m, exp_alerts: []}

  - name: A short wait for a pool, a little waiting, and the total that a first scrape finds raise nothing
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow"}', values: 0x9 2000x30}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="a.Client.call"}', values: 0+60x40}
      - {series: 'vmpulse_vm_up{vm="found", pid="8"}', values: _x10 1 stale 1x20}
      - series: vmpulse_resource_wait_seconds_total{vm="found", pid="8", site="z.Bag.borrow"}
        values: _x10 900000 stale 900000x20
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 40m, exp_samples: []}

  - name: Pinned carriers are reported while virtual threads queue for them
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - series: vmpulse_virtual_thread_pinned_seconds_total{vm="shop", pid="7", site="z.Cache.load", caller="a.Cart.show"}
        values: _x10 100+120x30
      - {series: 'vmpulse_virtual_threads{vm="shop", pid="7", state="queued"}', values: 0x9 400x5 0x20}
      - {series: 'vmpulse_virtual_threads{vm="shop", pid="7", state="live"}', values: 500x40}
      - {series: 'vmpulse_process_cpu_seconds_total{vm="shop", pid="7"}', values: 0+6x40}
    alert_rule_test:
      - {alertname: VmpulseCarriersPinned, eval_time: 10m, exp_alerts: []}
      - alertname: VmpulseCarriersPinned
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "Virtual threads of `shop` cannot run, because 2 carrier threads are pinned. Most are pinned in `z.Cache.load`, called from `a.Cart.show`."
              runbook_url: docs/alerts.md#vmpulsecarrierspinned
      - {alertname: VmpulseCarriersPinned, eval_time: 16m, exp_alerts: []}

  - name: A queue that the load explains, and the agent's limitations, raise nothing
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - {series: 'vmpulse_virtual_thread_pinned_seconds_total{vm="shop", pid="7", site="z.Cache.load"}', values: 0+60x40}
      - {series: 'vmpulse_virtual_threads{vm="shop", pid="7", state="queued"}', values: 400x40}
      - {series: 'vmpulse_process_cpu_seconds_total{vm="shop", pid="7"}', values: 0+420x40}
      - {series: 'vmpulse_agent_limitation{vm="shop", pid="7", name="sampled_waits"}', values: 1x40}
      - {series: 'vmpulse_agent_limitation{vm="shop", pid="7", name="no_allocation_samples"}', values: 1x40}
      - {series: 'vmpulse_agent_probe_enabled{vm="shop", pid="7", probe="allocation"}', values: 0x40}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 40m, exp_samples: []}

  - name: A deadlock names its sites, and not those of a cycle that has ended
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - {series: 'jvm_threads_deadlocked{vm="shop", pid="7"}', values: 0x4 2x20}
      - series: vmpulse_deadlocked_threads{vm="shop", pid="7", class="a.Left", site="a.Bank.move", caller="a.Cart.pay"}
        values: _x5 1x20
      - {series: 'vmpulse_deadlocked_threads{vm="shop", pid="7", class="a.Right", site="a.Bank.audit"}', values: _x5 1x20}
      - {series: 'vmpulse_deadlocked_threads{vm="shop", pid="7", class="a.Left", site="a.Old.try"}', values: 0x25}
    alert_rule_test:
      - alertname: VmpulseDeadlock
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, vm: shop, pid: "7"}
            exp_annotations:
              summary: "2 threads of `shop` are deadlocked. The cycle passes through `a.Bank.audit`. The cycle passes through `a.Bank.move`, called from `a.Cart.pay`."
              runbook_url: docs/alerts.md#vmpulsedeadlock

  - name: A surge of contention ends with the contention
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x50}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x50}
      - {series: 'vmpulse_blocked_threads{vm="shop", pid="7", class="a.Log", site="a.Log.write"}', values: 0x20 100x9 0x20}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="shop", pid="7", class="a.Log"}', values: 0x20 6000+6000x9 60000x20}
    alert_rule_test:
      - alertname: VmpulseContentionSurge
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7", class: a.Log}
            exp_annotations:
              summary: "On average, at least 100 threads of `shop` are blocked on `a.Log`. Most wait in `a.Log.write`."
              runbook_url: docs/alerts.md#vmpulsecontentionsurge
      - {alertname: VmpulseContentionSurge, eval_time: 32m, exp_alerts: []}
