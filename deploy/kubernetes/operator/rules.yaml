# The alerts, for the Prometheus Operator.
# Written by scripts/generate from deploy/generator. See docs/alerts.md.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: vmpulse
spec:
  groups:
    - name: vmpulse
      rules:
        - alert: VmpulseVmCrashed
          expr: |-
            (
              1 - min_over_time(vmpulse_vm_predecessor_clean_exit[10m]) > 0
              or
              1 - min_over_time(vmpulse_vm_clean_exit[10m])
              or
              0 * vmpulse_vm_up
            ) > 0
          for: 0m
          labels:
            severity: critical
          annotations:
            summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` crashed or was killed.'
            runbook_url: docs/alerts.md#vmpulsevmcrashed
        - alert: VmpulseVmHung
          expr: |-
            (
              (
                (timestamp(vmpulse_agent_last_poll_timestamp_seconds) - vmpulse_agent_last_poll_timestamp_seconds)
                / vmpulse_agent_poll_interval_seconds
                * (changes(vmpulse_agent_last_poll_timestamp_seconds[2m]) == bool 0)
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 6
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` is alive, but its agent has missed {{ .Value | humanize }} polls.'
            runbook_url: docs/alerts.md#vmpulsevmhung
        - alert: VmpulseVmRestarting
          expr: |-
            (
              max without (pid, container_id) (
                changes(vmpulse_vm_start_time_seconds[30m])
                or
                count without (pid, container_id) (
                  min_over_time(vmpulse_vm_up[30m]) == 0
                  and time() - last_over_time(vmpulse_vm_start_time_seconds[30m]) < 1800
                  and min_over_time(vmpulse_vm_clean_exit[30m]) == 0
                  or
                  min_over_time(vmpulse_vm_up[30m]) == 0
                  and time() - last_over_time(vmpulse_vm_start_time_seconds[30m]) < 1800
                  and ignoring (pid, container_id) (
                    max_over_time((vmpulse_vm_up == 1 and vmpulse_vm_up offset 6h == 1)[24h:30m])
                    unless vmpulse_vm_up == 1
                  )
                )
              )
            ) > 2
          for: 0m
          labels:
            severity: warning
          annotations:
            summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` has restarted {{ .Value | humanize }} times in half an hour.'
            runbook_url: docs/alerts.md#vmpulsevmrestarting
        - alert: VmpulseDeadlock
          expr: |-
            (
              (
                sum without () (last_over_time(jvm_threads_deadlocked{vm!=""}[2m]))
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0
          for: 3m
          labels:
            severity: critical
          annotations:
            summary: '{{ .Value | humanize }} threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` are deadlocked.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (site, caller) ( 4, sum without (class) (last_over_time(vmpulse_deadlocked_threads{%[1]s}[2m]) > 0) ), \"wording\", \"The cycle passes through\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}.{{ end }}{{ end }}'
            runbook_url: docs/alerts.md#vmpulsedeadlock
        - alert: VmpulseContentionSurge
          expr: |-
            (
              (
                (
                  (
                    (
                      (
                        (vmpulse_monitor_contended_seconds_total unless vmpulse_monitor_contended_seconds_total offset 10m)
                        and ignoring (class) (
                          vmpulse_monitor_contended_seconds_total offset 10m
                          or vmpulse_agent_last_poll_timestamp_seconds offset 10m
                        )
                      )
                      / ignoring (class) group_left ()
                        (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset 10m))
                      or rate(vmpulse_monitor_contended_seconds_total[10m])
                    )
                    - on (cluster, namespace, job, vm, class) group_left ()
                    3 * max by (cluster, namespace, job, vm, class) (
                      max_over_time(rate(vmpulse_monitor_contended_seconds_total[10m])[2h:5m] offset 23h)
                      or 0 * count_over_time(vmpulse_monitor_contended_seconds_total[10m])
                    )
                    or
                    (
                      (
                        (vmpulse_lock_park_seconds_total unless vmpulse_lock_park_seconds_total offset 10m)
                        and ignoring (class) (
                          vmpulse_lock_park_seconds_total offset 10m
                          or vmpulse_agent_last_poll_timestamp_seconds offset 10m
                        )
                      )
                      / ignoring (class) group_left ()
                        (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset 10m))
                      or rate(vmpulse_lock_park_seconds_total[10m])
                    )
                    - on (cluster, namespace, job, vm, class) group_left ()
                    3 * max by (cluster, namespace, job, vm, class) (
                      max_over_time(rate(vmpulse_lock_park_seconds_total[10m])[2h:5m] offset 23h)
                      or 0 * count_over_time(vmpulse_lock_park_seconds_total[10m])
                    )
                  )
                  * ignoring (class) group_left () (
                    last_over_time(vmpulse_vm_start_time_seconds[5m])
                      == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 10m)
                    or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
                  )
                )
                unless ignoring (class) last_over_time(vmpulse_vm_up[1h]) == 0
              )
              unless (
                (
                  rate(vmpulse_monitor_contended_seconds_total[2m]) >= 1
                  or
                  rate(vmpulse_lock_park_seconds_total[2m]) >= 1
                  or
                  rate(vmpulse_monitor_contended_seconds_total[2m])
                  or
                  rate(vmpulse_lock_park_seconds_total[2m])
                ) < 1
                and ignoring (class, site, caller) vmpulse_blocked_threads
              )
            ) > 2
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: On average, at least {{ .Value | humanize }} threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` are blocked on `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.
            runbook_url: docs/alerts.md#vmpulsecontentionsurge
        - alert: VmpulseJniHandleLeak
          expr: |-
            (
              (
                deriv(vmpulse_jni_live_handles[10m]) > 1
                and min_over_time(vmpulse_jni_live_handles[2m]) > (
                  max_over_time(vmpulse_jni_live_handles[24h] offset 4m)
                    unless ignoring (kind, library) changes(vmpulse_vm_start_time_seconds[28h]) > 0
                  or max_over_time(vmpulse_jni_live_handles[2m] offset 4m)
                )
                or
                deriv(vmpulse_jni_live_handles[6h])
                and min_over_time(vmpulse_jni_live_handles[1h]) > (
                  max_over_time(vmpulse_jni_live_handles[24h] offset 2h)
                    unless ignoring (kind, library) changes(vmpulse_vm_start_time_seconds[28h]) > 0
                  or max_over_time(vmpulse_jni_live_handles[1h] offset 2h)
                )
                and min_over_time(vmpulse_jni_live_handles[1h] offset 2h)
                  > max_over_time(vmpulse_jni_live_handles[1h] offset 4h)
                and vmpulse_jni_live_handles > on (cluster, namespace, job, vm, kind, library) group_left ()
                  max by (cluster, namespace, job, vm, kind, library) (max_over_time(vmpulse_jni_live_handles[24h] offset 2h))
                or
                0 * vmpulse_jni_live_handles
              )
              unless ignoring (kind, library) last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0.01
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: '`{{ index .Labels "library" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` leaks {{ .Value | printf "%.2f" }} `{{ index .Labels "kind" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` JNI handles a second in `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.'
            runbook_url: docs/alerts.md#vmpulsejnihandleleak
        - alert: VmpulseRevocationStorm
          expr: |-
            (
              (
                (
                  (
                    (
                      (vmpulse_lock_reservation_revocations_total unless vmpulse_lock_reservation_revocations_total offset 10m)
                      and ignoring (class) (
                        vmpulse_lock_reservation_revocations_total offset 10m
                        or vmpulse_agent_last_poll_timestamp_seconds offset 10m
                      )
                    )
                    / ignoring (class) group_left ()
                      (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset 10m))
                    or rate(vmpulse_lock_reservation_revocations_total[10m])
                  )
                  - on (cluster, namespace, job, vm, class) group_left ()
                  3 * max by (cluster, namespace, job, vm, class) (
                    max_over_time(rate(vmpulse_lock_reservation_revocations_total[10m])[2h:5m] offset 23h)
                    or 0 * count_over_time(vmpulse_lock_reservation_revocations_total[10m])
                  )
                )
                * ignoring (class) group_left () (
                  last_over_time(vmpulse_vm_start_time_seconds[5m])
                    == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 15m)
                  or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
                )
              )
              unless ignoring (class) last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 1
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` revokes at least {{ .Value | humanize }} lock reservations a second on `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.'
            runbook_url: docs/alerts.md#vmpulserevocationstorm
        - alert: VmpulseExceptionSurge
          expr: |-
            (
              (
                (
                  (
                    (
                      (vmpulse_exceptions_thrown_total unless vmpulse_exceptions_thrown_total offset 10m)
                      and ignoring (class) (
                        vmpulse_exceptions_thrown_total offset 10m
                        or vmpulse_agent_last_poll_timestamp_seconds offset 10m
                      )
                    )
                    / ignoring (class) group_left ()
                      (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset 10m))
                    or rate(vmpulse_exceptions_thrown_total[10m])
                  )
                  - on (cluster, namespace, job, vm, class) group_left ()
                  3 * max by (cluster, namespace, job, vm, class) (
                    max_over_time(rate(vmpulse_exceptions_thrown_total[10m])[2h:5m] offset 23h)
                    or 0 * count_over_time(vmpulse_exceptions_thrown_total[10m])
                  )
                  or
                  (
                    (
                      (vmpulse_stack_trace_captures_total unless vmpulse_stack_trace_captures_total offset 10m)
                      and ignoring (class) (
                        vmpulse_stack_trace_captures_total offset 10m
                        or vmpulse_agent_last_poll_timestamp_seconds offset 10m
                      )
                    )
                    / ignoring (class) group_left ()
                      (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset 10m))
                    or rate(vmpulse_stack_trace_captures_total[10m])
                  )
                  - on (cluster, namespace, job, vm, class) group_left ()
                  3 * max by (cluster, namespace, job, vm, class) (
                    max_over_time(rate(vmpulse_stack_trace_captures_total[10m])[2h:5m] offset 23h)
                    or 0 * count_over_time(vmpulse_stack_trace_captures_total[10m])
                  )
                )
                * ignoring (class) group_left () (
                  last_over_time(vmpulse_vm_start_time_seconds[5m])
                    == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 15m)
                  or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
                )
              )
              unless ignoring (class) last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 10
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` throws `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` at least {{ .Value | humanize }} times a second.'
            runbook_url: docs/alerts.md#vmpulseexceptionsurge
        - alert: VmpulseGcTimeHigh
          expr: |-
            (
              (
                sum without (kind) (rate(vmpulse_gc_pause_seconds_total[5m]))
                or
                rate(vmpulse_gc_pause_duration_seconds_sum[5m])
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0.1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Garbage collection stops `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` for {{ .Value | humanizePercentage }} of the time.
            runbook_url: docs/alerts.md#vmpulsegctimehigh
        - alert: VmpulseSafepointTimeHigh
          expr: |-
            (
              (
                rate(vmpulse_safepoint_seconds_total[5m])
                + (rate(vmpulse_safepoint_sync_seconds_total[5m]) or 0 * rate(vmpulse_safepoint_seconds_total[5m]))
                - (
                  sum without (kind) (rate(vmpulse_gc_pause_seconds_total[5m]))
                  or
                  rate(vmpulse_gc_pause_duration_seconds_sum[5m])
                  or
                  0 * rate(vmpulse_safepoint_seconds_total[5m])
                )
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0.1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Safepoints stop `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` for {{ .Value | humanizePercentage }} of the time, not counting GC pauses.
            runbook_url: docs/alerts.md#vmpulsesafepointtimehigh
        - alert: VmpulseHeapFilling
          expr: |-
            (
              (
                (
                  min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen"}[10m])
                  or
                  min_over_time(jvm_memory_pool_collection_used_bytes{vm!="", pool=~"PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[10m])
                  or
                  min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"PS Old Gen|Tenured Gen"}[10m])
                  * ignoring (pool, kind) group_left ()
                    (increase(vmpulse_gc_collections_total{kind="major"}[10m]) > bool 0)
                )
                / (last_over_time(jvm_memory_pool_max_bytes{vm!=""}[5m]) > 0)
              )
              unless ignoring (pool) last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0.9
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: '`{{ index .Labels "pool" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` stays {{ .Value | humanizePercentage }} full.'
            runbook_url: docs/alerts.md#vmpulseheapfilling
        - alert: VmpulseOffHeapGrowth
          expr: |-
            (
              (
                (
                  min_over_time(
                    (
                      3600 * deriv(
                        clamp_min(
                          vmpulse_process_anonymous_memory_bytes - sum without (pool) (
                            jvm_memory_pool_committed_bytes{vm!="", pool=~".*(Eden Space|Survivor Space|Old Gen)|Tenured Gen|Shenandoah.*"}
                            or 0 * jvm_memory_pool_committed_bytes{vm!="", pool=~"ZHeap|ZGC .*"}
                          ),
                          0
                        )[1h:2m]
                      )
                      - sum without (pool) (
                        clamp_min(
                          max_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~".*Old Gen|Tenured Gen|Shenandoah"}[1h]) - max_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~".*Old Gen|Tenured Gen|Shenandoah"}[6h] offset 1h),
                          0
                        )
                        or 0 * vmpulse_process_anonymous_memory_bytes
                      )
                    )[3h:5m]
                  )
                )
                * (
                  last_over_time(vmpulse_vm_start_time_seconds[5m])
                    == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 5h)
                  or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
                )
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 33554432
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Outside its heap, `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` grows by at least {{ .Value | humanize1024 }}B an hour.
            runbook_url: docs/alerts.md#vmpulseoffheapgrowth
        - alert: VmpulseSeriesOverflow
          expr: |-
            (
              (
                max without (kind, reason) (
                  label_replace(
                    sum without (class) (rate(vmpulse_monitor_contended_seconds_total{class="__overflow__"}[30m]))
                    / clamp_min(sum without (class) (rate(vmpulse_monitor_contended_seconds_total[30m])), 0.1),
                    "family", "vmpulse_monitor_contended_seconds_total", "", ""
                  )
                  or
                  label_replace(
                    sum without (class) (rate(vmpulse_lock_park_seconds_total{class="__overflow__"}[30m]))
                    / clamp_min(sum without (class) (rate(vmpulse_lock_park_seconds_total[30m])), 0.1),
                    "family", "vmpulse_lock_park_seconds_total", "", ""
                  )
                  or
                  label_replace(
                    sum without (class) (rate(vmpulse_lock_reservation_revocations_total{class="__overflow__"}[30m]))
                    / clamp_min(sum without (class) (rate(vmpulse_lock_reservation_revocations_total[30m])), 1),
                    "family", "vmpulse_lock_reservation_revocations_total", "", ""
                  )
                  or
                  label_replace(
                    sum without (class) (rate(vmpulse_exceptions_thrown_total{class="__overflow__"}[30m]))
                    / clamp_min(sum without (class) (rate(vmpulse_exceptions_thrown_total[30m])), 1),
                    "family", "vmpulse_exceptions_thrown_total", "", ""
                  )
                  or
                  label_replace(
                    sum without (class) (rate(vmpulse_stack_trace_captures_total{class="__overflow__"}[30m]))
                    / clamp_min(sum without (class) (rate(vmpulse_stack_trace_captures_total[30m])), 1),
                    "family", "vmpulse_stack_trace_captures_total", "", ""
                  )
                  or
                  label_replace(
                    sum without (library) (vmpulse_jni_live_handles{library="__overflow__"})
                    / clamp_min(sum without (library) (vmpulse_jni_live_handles), 1000),
                    "family", "vmpulse_jni_live_handles", "", ""
                  )
                  or
                  vmpulse_library_overflows_total > bool 0
                  or
                  0 * vmpulse_vm_up
                )
              )
              unless ignoring (family) last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0.5
          for: 30m
          labels:
            severity: info
          annotations:
            summary: '`{{ index .Labels "family" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` has reached its limit on series, so new label values are counted as overflow.'
            runbook_url: docs/alerts.md#vmpulseseriesoverflow
        - alert: VmpulseSeriesDropped
          expr: |-
            (
              (
                vmpulse_vm_dropped_series or 0 * vmpulse_vm_up
              )
              unless ignoring (reason) last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The exporter leaves out {{ .Value | humanize }} series of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`, for the reason `{{ index .Labels "reason" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.
            runbook_url: docs/alerts.md#vmpulseseriesdropped
        - alert: VmpulseVmUnreadable
          expr: |-
            (
              vmpulse_exporter_unreadable_files
            ) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The exporter cannot read {{ .Value | humanize }} files or folders of the source `{{ index .Labels "source" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.
            runbook_url: docs/alerts.md#vmpulsevmunreadable
        - alert: VmpulseReloadFailed
          expr: |-
            (
              1 - vmpulse_exporter_web_config_last_reload_successful > 0
              or
              1 - vmpulse_exporter_config_last_reload_successful
            ) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The exporter has refused a new configuration or certificate, and still uses the old one.
            runbook_url: docs/alerts.md#vmpulsereloadfailed
    - name: vmpulse-urgent
      interval: 10s
      rules:
        - alert: VmpulseThreadsBlocked
          expr: |-
            (
              (
                sum without (class, site, caller) (
                  last_over_time(vmpulse_blocked_threads[2m])
                )
                and (
                  sum without (class, site, caller) (
                    last_over_time(vmpulse_blocked_threads[2m])
                  ) >= 5
                  or
                  sum without (class, site, caller) (
                    last_over_time(vmpulse_blocked_threads[2m]) > 0 unless resets(vmpulse_blocked_threads[30m]) > 1
                  )
                )
                unless
                sum without (class, site, caller) (
                  irate(vmpulse_contention_site_seconds_total[3m])
                  or (vmpulse_contention_site_seconds_total / 60 and ignoring (class, site, caller) vmpulse_vm_up offset 1m)
                ) < 0.75
                or
                0 * vmpulse_vm_up
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: '{{ .Value | humanize }} threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` are blocked on monitors or locks.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, irate(vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"}[3m]) or (vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ), \"wording\", \"The lock is held by\", \"\", \"\" ) and ignoring (class, site, caller, wording) sum without (class, site, caller) ( irate(vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"}[3m]) or (vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ) > sum without (class, site, caller) ( last_over_time(vmpulse_blocked_threads{%[1]s}[2m]) ) / 3 or ignoring (class, site, caller, wording) label_replace( topk without (class, site, caller) ( 1, last_over_time(vmpulse_blocked_threads{%[1]s}[2m]) > 0 ), \"wording\", \"The holder is not known. Most wait in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}.{{ end }}{{ end }}'
            runbook_url: docs/alerts.md#vmpulsethreadsblocked
        - alert: VmpulsePoolExhausted
          expr: |-
            (
              (
                sum without (class, site, caller) (
                  (
                    irate(vmpulse_resource_wait_seconds_total[3m])
                    or (vmpulse_resource_wait_seconds_total / 60 and ignoring (class, site, caller) vmpulse_vm_up offset 1m)
                  )
                  - on (cluster, namespace, job, vm, site, caller) group_left ()
                  3 * max by (cluster, namespace, job, vm, site, caller) (
                    quantile_over_time(0.5, rate(vmpulse_resource_wait_seconds_total[10m])[2h:10m] offset 23h)
                    or 0 * count_over_time(vmpulse_resource_wait_seconds_total[3m])
                  )
                  > 0
                )
                or
                0 * vmpulse_vm_up
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 2
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: At least {{ .Value | humanize }} threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` wait for a pool or another resource.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, ( irate(vmpulse_resource_wait_seconds_total{%[1]s}[3m]) or (vmpulse_resource_wait_seconds_total{%[1]s} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ) - on (cluster, namespace, job, vm, site, caller) group_left () 3 * max by (cluster, namespace, job, vm, site, caller) ( quantile_over_time(0.5, rate(vmpulse_resource_wait_seconds_total{vm=%[2]q}[10m])[2h:10m] offset 23h) or 0 * count_over_time(vmpulse_resource_wait_seconds_total{vm=%[2]q}[3m]) ) > 0 ), \"wording\", \"Most wait in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}.{{ end }}{{ end }}
            runbook_url: docs/alerts.md#vmpulsepoolexhausted
        - alert: VmpulseCarriersPinned
          expr: |-
            (
              (
                sum without (class, site, caller) (
                  irate(vmpulse_virtual_thread_pinned_seconds_total[3m])
                  or (vmpulse_virtual_thread_pinned_seconds_total / 60 and ignoring (class, site, caller) vmpulse_vm_up offset 1m)
                )
                and ignoring (state) last_over_time(vmpulse_virtual_threads{state="queued"}[2m]) >= 5
                unless
                sum without (class, site, caller) (
                  irate(vmpulse_virtual_thread_pinned_seconds_total[3m])
                  or (vmpulse_virtual_thread_pinned_seconds_total / 60 and ignoring (class, site, caller) vmpulse_vm_up offset 1m)
                ) < irate(vmpulse_process_cpu_seconds_total[3m])
                or
                0 * vmpulse_vm_up
              )
              unless last_over_time(vmpulse_vm_up[1h]) == 0
            ) > 0.75
          for: 1m
          labels:
            severity: warning
          annotations:
            summary: Virtual threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` cannot run, because {{ .Value | humanize }} carrier threads are pinned.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, irate(vmpulse_virtual_thread_pinned_seconds_total{%[1]s}[3m]) or (vmpulse_virtual_thread_pinned_seconds_total{%[1]s} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ), \"wording\", \"Most are pinned in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}.{{ end }}{{ end }}
            runbook_url: docs/alerts.md#vmpulsecarrierspinned
