# Surges of contention, revocations and exceptions. Series have one sample a minute, unless a test says otherwise.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: Contention is reported by class, for monitors and for locks
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{pod="p", vm="shop", pid="1"}', values: 1x40}
      - {series: 'vmpulse_vm_start_time_seconds{pod="p", vm="shop", pid="1"}', values: 0x40}
      - {series: 'vmpulse_monitor_contended_seconds_total{pod="p", vm="shop", pid="1", class="a.B$Ledger"}', values: 0+6x20 420+300x19}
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

  - name: A new pod may do what its predecessor did yesterday, but not many times that
    interval: 4m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{job="j", pod="new", vm="shop", pid="1"}', values: _x380 91200x20}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="old", vm="shop", pid="1", class="a.Usual"}', values: 0+1200x50 stale}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="old", vm="shop", pid="1", class="a.Worse"}', values: 0+1200x50 stale}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="new", vm="shop", pid="1", class="a.Usual"}', values: _x380 0+2400x20}
      - {series: 'vmpulse_monitor_contended_seconds_total{job="j", pod="new", vm="shop", pid="1", class="a.Worse"}', values: _x380 0+4800x20}
    alert_rule_test:
      - alertname: VmpulseContentionSurge
        eval_time: 26h
        exp_alerts:
          - exp_labels: {severity: warning, job: j, pod: new, vm: shop, pid: "1", class: a.Worse}
            exp_annotations:
              summary: On average, at least 5 threads of `shop` are blocked on `a.Worse`.
              runbook_url: docs/alerts.md#vmpulsecontentionsurge

  - name: A short job that runs every day is a surge on its first day only
    interval: 4m
    input_series:
      - {series: 'vmpulse_vm_start_time_seconds{vm="shop", pid="1"}', values: 0x390}
      - {series: 'vmpulse_stack_trace_captures_total{vm="shop", pid="1", class="a.B"}', values: 0x14 0+24000x5 120000x353 120000+24000x5 240000x10}
    promql_expr_test:
      - {expr: 'count(count_over_time(ALERTS{alertstate="firing"}[2h]))', eval_time: 2h, exp_samples: [{labels: "{}", value: 1}]}
      - {expr: 'count_over_time(ALERTS[2h])', eval_time: 26h, exp_samples: []}
