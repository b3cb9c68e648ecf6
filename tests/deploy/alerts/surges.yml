# Surges of contention, revocations and exceptions. Series have one sample a minute, unless a test says otherwise.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: Contention is reported by class, for monitors and for locks
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{pod="p", vm="shop", pid="1"}', values: 1x40}
      - {series: 'vmpulse_vm_start_time_seconds{pod="p", vm="shop", pid="1"}', values: 0x40}
      - {series: 'vmpulse_monitor_contended_seconds_total{pod="p", vm="shop", pid="1", class="a.B$Ledger"}', values: 0x20 300+300x19}
      - {series: 'vmpulse_monitor_contended_seconds_total{pod="p", vm="shop", pid="1", class="a.Calm"}', values: 0+30x40}
      - {series: 'vmpulse_lock_park_seconds_total{pod="p", vm="shop", pid="1", class="a.Sync"}', values: 0x20 240+240x19}
    alert_rule_test:
      - {alertname: VmpulseContentionSurge, eval_time: 25m, exp_alerts: []}
      - alertname: VmpulseContentionSurge
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, pod: p, vm: shop, pid: "1", class: a.B$Ledger}
            exp_annotations:
              summary: On average, at least 5 threads of `shop` are blocked on `a.B$Ledger`.
              runbook_url: docs/alerts.md#vmpulsecontentionsurge
          - exp_labels: {severity: warning, pod: p, vm: shop, pid: "1", class: a.Sync}
            exp_annotations:
              summary: On average, at least 4 threads of `shop` are blocked on `a.Sync`.
              runbook_url: docs/alerts.md#vmpulsecontentionsurge

  - name: A class never seen before is reported, though it comes as one burst and stands still
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x50}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x50}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="shop", pid="7"}', values: 0+60x50}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="shop", pid="7", class="a.New"}', values: _x30 1800x20}
      - {series: 'vmpulse_lock_reservation_revocations_total{vm="shop", pid="7", class="a.New"}', values: _x30 1200x20}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.New"}', values: _x30 30000x20}
    alert_rule_test:
      - alertname: VmpulseContentionSurge
        eval_time: 35m
        exp_alerts:
          - exp_labels: &new {severity: warning, vm: shop, pid: "7", class: a.New}
            exp_annotations:
              summary: On average, at least 3 threads of `shop` are blocked on `a.New`.
              runbook_url: docs/alerts.md#vmpulsecontentionsurge
      - alertname: VmpulseRevocationStorm
        eval_time: 35m
        exp_alerts:
          - exp_labels: *new
            exp_annotations:
              summary: "`shop` revokes at least 2 lock reservations a second on `a.New`."
              runbook_url: docs/alerts.md#vmpulserevocationstorm
      - alertname: VmpulseExceptionSurge
        eval_time: 35m
        exp_alerts: &fifty_exceptions
          - exp_labels: *new
            exp_annotations:
              summary: "`shop` throws `a.New` at least 50 times a second."
              runbook_url: docs/alerts.md#vmpulseexceptionsurge
    promql_expr_test:
      - {expr: ALERTS, eval_time: 41m, exp_samples: []}

  - name: A VM without the agent has its new class reported too, from its exact count
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x40}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x40}
      - {series: 'vmpulse_exceptions_thrown_total{vm="shop", pid="7", class="a.Old"}', values: 3x40}
      - {series: 'vmpulse_exceptions_thrown_total{vm="shop", pid="7", class="a.New"}', values: _x30 30000x10}
    alert_rule_test:
      - {alertname: VmpulseExceptionSurge, eval_time: 35m, exp_alerts: *fifty_exceptions}

  - name: Old totals that come back after an outage are no surge
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x19 stale _x14 1x25}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x19 stale _x14 0x25}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="shop", pid="7"}', values: 0+60x19 stale _x14 2100+60x25}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="shop", pid="7", class="a.B"}', values: 90000+6x19 stale _x14 90210+6x25}
      - {series: 'vmpulse_lock_reservation_revocations_total{vm="shop", pid="7", class="a.B"}', values: 90000+6x19 stale _x14 90210+6x25}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.B"}', values: 900000+60x19 stale _x14 902100+60x25}
    promql_expr_test: &nothing_ever_fired
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 60m, exp_samples: []}

  - name: An agent that comes into view with old totals is no surge
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x60}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x60}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="shop", pid="7"}', values: _x30 1800+60x30}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="shop", pid="7", class="a.B"}', values: _x30 90000+6x30}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.B"}', values: _x30 900000+60x30}
    promql_expr_test: *nothing_ever_fired

  - name: The contention, exceptions and revocations of a start-up are no surge, nor of a restart with the same labels
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="1"}', values: 1x60}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="1"}', values: 0x29 1795x30}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="1", class="java.lang.ClassNotFoundException"}', values: 10 20000 40000x27 10 20000 40000x28}
      - {series: 'vmpulse_lock_reservation_revocations_total{vm="shop", pid="1", class="a.B"}', values: 10 900 2000x27 10 900 2000x28}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="shop", pid="1", class="a.B"}', values: 0 1800x28 0 1800x29}
    promql_expr_test: *nothing_ever_fired

  - name: A VM that has ended no longer surges
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="job", pid="7"}', values: 1x23 0x4 stale}
      - {series: 'vmpulse_vm_start_time_seconds{vm="job", pid="7"}', values: 0x28 stale}
      - {series: 'vmpulse_monitor_contended_seconds_total{vm="job", pid="7", class="a.B"}', values: 0x19 0+3000x3 9000x4 stale}
    promql_expr_test: *nothing_ever_fired

  - name: Exceptions that the runtime catches raise nothing, and hide none of the same class that it does not
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x45}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x45}
      - series: vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="java.io.EOFException"}
        values: 0x19 60000+60000x9 663000+63000x15
      - series: vmpulse_estimated_exceptions_total{vm="shop", pid="7", class="java.io.EOFException", site="k.Gzip.read", scope="runtime"}
        values: _x20 60000+60000x25
      - series: vmpulse_estimated_exceptions_total{vm="shop", pid="7", class="java.io.EOFException", site="a.Feed.read", caller="a.Job.run", scope="application"}
        values: _x30 3000+3000x15
    alert_rule_test:
      - {alertname: VmpulseExceptionSurge, eval_time: 29m, exp_alerts: []}
      - alertname: VmpulseExceptionSurge
        eval_time: 42m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7", class: java.io.EOFException}
            exp_annotations:
              summary: "`shop` throws `java.io.EOFException` at least 50 times a second. Most are made in `a.Feed.read`, called from `a.Job.run`."
              runbook_url: docs/alerts.md#vmpulseexceptionsurge

  - name: Each class that surges is told its own site
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x35}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x35}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.Bad"}', values: 0x19 3000+3000x15}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="a.Worse"}', values: 0x19 6000+6000x15}
      - series: vmpulse_estimated_exceptions_total{vm="shop", pid="7", class="a.Bad", site="a.Cart.add", scope="application"}
        values: 0x19 2400+2400x15
      - series: vmpulse_estimated_exceptions_total{vm="shop", pid="7", class="a.Bad", site="a.Cart.show", scope="application"}
        values: 0x19 600+600x15
      - series: vmpulse_estimated_exceptions_total{vm="shop", pid="7", class="a.Worse", site="a.Cart.pay", scope="application"}
        values: 0x19 6000+6000x15
    alert_rule_test:
      - alertname: VmpulseExceptionSurge
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7", class: a.Bad}
            exp_annotations:
              summary: "`shop` throws `a.Bad` at least 50 times a second. Most are made in `a.Cart.add`."
              runbook_url: docs/alerts.md#vmpulseexceptionsurge
          - exp_labels: {severity: warning, vm: shop, pid: "7", class: a.Worse}
            exp_annotations:
              summary: "`shop` throws `a.Worse` at least 100 times a second. Most are made in `a.Cart.pay`."
              runbook_url: docs/alerts.md#vmpulseexceptionsurge

  - name: Steady rates are no surge in the first hour, though the load begins late or the agent is attached late
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x60}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x60}
      - series: vmpulse_stack_trace_captures_total{vm="shop", pid="7", class="java.io.EOFException"}
        values: _x3 0+60000x57
      - {series: 'vmpulse_lock_park_seconds_total{vm="shop", pid="7", class="k.Sync"}', values: _x3 0+1200x57}
      - {series: 'vmpulse_lock_reservation_revocations_total{vm="shop", pid="7", class="a.B"}', values: _x3 0+600x57}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="a.Client.call"}', values: _x2 0+1200x58}
      - {series: 'vmpulse_vm_up{vm="attached", pid="8"}', values: 1x60}
      - {series: 'vmpulse_vm_start_time_seconds{vm="attached", pid="8"}', values: 0x60}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="attached", pid="8"}', values: _x25 1500+60x35}
      - {series: 'vmpulse_stack_trace_captures_total{vm="attached", pid="8", class="a.B"}', values: _x25 0+60000x35}
      - series: vmpulse_resource_wait_seconds_total{vm="attached", pid="8", site="a.Client.call"}
        values: _x25 0+1200x35
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}

  - name: A pool that runs out in a VM's first quarter of an hour is reported at once, beside steady waits
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="shop", pid="7"}', values: 1x15}
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="7"}', values: 0x15}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="a.Client.call"}', values: 0+6000x15}
      - {series: 'vmpulse_resource_wait_seconds_total{vm="shop", pid="7", site="z.Bag.borrow"}', values: _x8 600+600x7}
    alert_rule_test:
      - {alertname: VmpulsePoolExhausted, eval_time: 7m, exp_alerts: []}
      - alertname: VmpulsePoolExhausted
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, vm: shop, pid: "7"}
            exp_annotations:
              summary: "At least 10 threads of `shop` wait for a pool or another resource. Most wait in `z.Bag.borrow`."
              runbook_url: docs/alerts.md#vmpulsepoolexhausted
