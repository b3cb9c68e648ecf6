# The rules, to which the chart applies its values.
# Written by scripts/generate from deploy/generator. See docs/alerts.md.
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
          runbook_url: "#vmpulsevmcrashed"
      - alert: VmpulseVmDown
        expr: |-
          (
            count without (pid, container_id, program) (
              topk without (vm, pid, container_id) (
                1,
                label_replace(
                  max_over_time((0 * (time() - (vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0) > 1800) + time())[12h:5m])
                  unless (vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0),
                  "program", "$1", "vm", "(.+?)(?:[-_](?:v?[0-9]|[0-9a-f]{7}).*)?"
                )
              )
              unless (
                topk without (vm, pid, container_id) (
                  1,
                  label_replace(
                    max_over_time((0 * (time() - (vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0) > 1800) + time())[12h:5m])
                    unless (vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0),
                    "program", "$1", "vm", "(.+?)(?:[-_](?:v?[0-9]|[0-9a-f]{7}).*)?"
                  )
                )
                < ignoring (vm, pid, container_id) group_left () 3600 + max without (vm, pid, container_id) (
                  label_replace(
                    (vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0),
                    "program", "$1", "vm", "(.+?)(?:[-_](?:v?[0-9]|[0-9a-f]{7}).*)?"
                  )
                )
              )
              unless (
                label_replace(
                  last_over_time(vmpulse_vm_start_time_seconds{container_id!=""}[12h]),
                  "program", "$1", "vm", "(.+?)(?:[-_](?:v?[0-9]|[0-9a-f]{7}).*)?"
                )
                and on (cluster, namespace, job, program)
                label_replace(
                  (vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0),
                  "program", "$1", "vm", "(.+?)(?:[-_](?:v?[0-9]|[0-9a-f]{7}).*)?"
                )
              )
              and on (job, instance, pod) up == 1
            )
            or 0 * count without (pid, container_id) ((vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0))
          ) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` has ended, and nothing has taken its place.'
          runbook_url: "#vmpulsevmdown"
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
          runbook_url: "#vmpulsevmhung"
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
          runbook_url: "#vmpulsevmrestarting"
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
          summary: '{{ .Value | humanize }} {{ if eq (humanize .Value) "1" }}thread{{ else }}threads{{ end }} of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` {{ if eq (humanize .Value) "1" }}is{{ else }}are{{ end }} deadlocked.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (site, caller) ( 4, sum without (class) (last_over_time(vmpulse_deadlocked_threads{%[1]s}[2m]) > 0) ), \"wording\", \"The cycle passes through\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}'
          runbook_url: "#vmpulsedeadlock"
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
                    (
                      last_over_time(
                        (
                          rate(vmpulse_monitor_contended_seconds_total[10m])
                          and ignoring (class) (
                            vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 10m)
                            or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 10m)
                          )
                        )[90m:1m]
                      )
                      unless on (cluster, namespace, job, vm) vmpulse_monitor_contended_seconds_total offset 90m
                      or quantile_over_time(0.5, rate(vmpulse_monitor_contended_seconds_total[10m])[2h:10m] offset 1h)
                    )
                    unless on (cluster, namespace, job, vm) vmpulse_monitor_contended_seconds_total offset 24h
                    or max_over_time(rate(vmpulse_monitor_contended_seconds_total[10m])[2h:5m] offset 23h)
                    or 0 * count_over_time(vmpulse_monitor_contended_seconds_total[10m])
                  )
                )
                * ignoring (class) group_left () (
                  last_over_time(vmpulse_vm_start_time_seconds[5m])
                    == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 10m)
                  or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
                )
              )
              unless ignoring (class) last_over_time(vmpulse_vm_up[1h]) == 0
              or
              (
                (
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
                    (
                      last_over_time(
                        (
                          rate(vmpulse_lock_park_seconds_total[10m])
                          and ignoring (class) (
                            vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 10m)
                            or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 10m)
                          )
                        )[90m:1m]
                      )
                      unless on (cluster, namespace, job, vm) vmpulse_lock_park_seconds_total offset 90m
                      or quantile_over_time(0.5, rate(vmpulse_lock_park_seconds_total[10m])[2h:10m] offset 1h)
                    )
                    unless on (cluster, namespace, job, vm) vmpulse_lock_park_seconds_total offset 24h
                    or max_over_time(rate(vmpulse_lock_park_seconds_total[10m])[2h:5m] offset 23h)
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
          summary: On average, at least {{ .Value | humanize }} threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` are blocked on `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if not (eq $name "__name__" "class") }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (site, caller) ( 1, avg_over_time(vmpulse_blocked_threads{%[1]s}[2m]) > 0 ), \"wording\", \"Most wait in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if eq (index .Labels "class") (index $.Labels "class") }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}{{ end }}
          runbook_url: "#vmpulsecontentionsurge"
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
          runbook_url: "#vmpulsejnihandleleak"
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
                  (
                    last_over_time(
                      (
                        rate(vmpulse_lock_reservation_revocations_total[10m])
                        and ignoring (class) (
                          vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 15m)
                          or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 15m)
                        )
                      )[90m:1m]
                    )
                    unless on (cluster, namespace, job, vm) vmpulse_lock_reservation_revocations_total offset 90m
                    or quantile_over_time(0.5, rate(vmpulse_lock_reservation_revocations_total[10m])[2h:10m] offset 1h)
                  )
                  unless on (cluster, namespace, job, vm) vmpulse_lock_reservation_revocations_total offset 24h
                  or max_over_time(rate(vmpulse_lock_reservation_revocations_total[10m])[2h:5m] offset 23h)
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
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` revokes at least {{ .Value | humanize }} lock {{ if eq (humanize .Value) "1" }}reservation{{ else }}reservations{{ end }} a second on `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.'
          runbook_url: "#vmpulserevocationstorm"
      - alert: VmpulseExceptionSurge
        expr: |-
          (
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
                    (
                      last_over_time(
                        (
                          rate(vmpulse_exceptions_thrown_total[10m])
                          and ignoring (class) (
                            vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 15m)
                            or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 15m)
                          )
                        )[90m:1m]
                      )
                      unless on (cluster, namespace, job, vm) vmpulse_exceptions_thrown_total offset 90m
                      or quantile_over_time(0.5, rate(vmpulse_exceptions_thrown_total[10m])[2h:10m] offset 1h)
                    )
                    unless on (cluster, namespace, job, vm) vmpulse_exceptions_thrown_total offset 24h
                    or max_over_time(rate(vmpulse_exceptions_thrown_total[10m])[2h:5m] offset 23h)
                    or 0 * count_over_time(vmpulse_exceptions_thrown_total[10m])
                  )
                )
                * ignoring (class) group_left () (
                  last_over_time(vmpulse_vm_start_time_seconds[5m])
                    == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 15m)
                  or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
                )
              )
              unless ignoring (class) last_over_time(vmpulse_vm_up[1h]) == 0
              or
              (
                (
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
                    (
                      last_over_time(
                        (
                          rate(vmpulse_stack_trace_captures_total[10m])
                          and ignoring (class) (
                            vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 15m)
                            or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 15m)
                          )
                        )[90m:1m]
                      )
                      unless on (cluster, namespace, job, vm) vmpulse_stack_trace_captures_total offset 90m
                      or quantile_over_time(0.5, rate(vmpulse_stack_trace_captures_total[10m])[2h:10m] offset 1h)
                    )
                    unless on (cluster, namespace, job, vm) vmpulse_stack_trace_captures_total offset 24h
                    or max_over_time(rate(vmpulse_stack_trace_captures_total[10m])[2h:5m] offset 23h)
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
            )
            unless ignoring (site, caller, scope) vmpulse_estimated_exceptions_total{scope="runtime"}
            or
            (
              (
                (
                  sum without (site, caller, scope) (
                    (
                      (vmpulse_estimated_exceptions_total{scope!="runtime"} unless vmpulse_estimated_exceptions_total{scope!="runtime"} offset 10m)
                      and ignoring (class, site, caller, scope) (
                        vmpulse_estimated_exceptions_total{scope!="runtime"} offset 10m
                        or vmpulse_agent_last_poll_timestamp_seconds offset 10m
                      )
                    )
                    / ignoring (class, site, caller, scope) group_left ()
                      (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset 10m))
                    or rate(vmpulse_estimated_exceptions_total{scope!="runtime"}[10m])
                  )
                )
                - on (cluster, namespace, job, vm, class) group_left ()
                3 * max by (cluster, namespace, job, vm, class) (
                  (
                    last_over_time(
                      (
                        sum without (site, caller, scope) (
                          rate(vmpulse_estimated_exceptions_total{scope!="runtime"}[10m])
                        )
                        and ignoring (class) (
                          vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 15m)
                          or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 15m)
                        )
                      )[90m:1m]
                    )
                    unless on (cluster, namespace, job, vm) vmpulse_estimated_exceptions_total{scope!="runtime"} offset 90m
                    or quantile_over_time(0.5, sum without (site, caller, scope) (
                      rate(vmpulse_estimated_exceptions_total{scope!="runtime"}[10m])
                    )[2h:10m] offset 1h)
                  )
                  unless on (cluster, namespace, job, vm) vmpulse_estimated_exceptions_total{scope!="runtime"} offset 24h
                  or max_over_time(sum without (site, caller, scope) (
                    rate(vmpulse_estimated_exceptions_total{scope!="runtime"}[10m])
                  )[2h:5m] offset 23h)
                  or 0 * sum without (site, caller, scope) (
                    count_over_time(vmpulse_estimated_exceptions_total{scope!="runtime"}[10m])
                  )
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
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` throws `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` at least {{ .Value | humanize }} times a second.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if not (eq $name "__name__" "class") }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (site, caller, scope) ( 1, rate(vmpulse_estimated_exceptions_total{%[1]s, scope!=\"runtime\"}[10m]) - 0.9 * (rate(vmpulse_estimated_exceptions_total{%[1]s, scope!=\"runtime\"}[10m] offset 1h) or 0 * rate(vmpulse_estimated_exceptions_total{%[1]s, scope!=\"runtime\"}[10m])) > 0 ), \"wording\", \"Most are made in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if eq (index .Labels "class") (index $.Labels "class") }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}{{ end }}'
          runbook_url: "#vmpulseexceptionsurge"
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
          summary: Garbage collection stops `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` for {{ .Value | humanizePercentage }} of the time.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, rate(vmpulse_estimated_site_allocated_bytes_total{%[1]s, site!~\"unspecified|__overflow__\"}[5m]) > 0 ), \"wording\", \"The most bytes are allocated in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsegctimehigh"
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
          runbook_url: "#vmpulsesafepointtimehigh"
      - alert: VmpulseThreadSpinning
        expr: |-
          (
            (
              max without (pool, site, caller) (
                (
                  rate(vmpulse_estimated_busy_seconds_total{site!~"unspecified|__overflow__"}[5m])
                )
                - on (cluster, namespace, job, vm, pool, site, caller) group_left ()
                3 * max by (cluster, namespace, job, vm, pool, site, caller) (
                  (
                    last_over_time(
                      (
                        rate(vmpulse_estimated_busy_seconds_total[5m])
                        and ignoring (pool, site, caller) (
                          vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 5m)
                          or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 5m)
                        )
                      )[90m:1m]
                    )
                    unless on (cluster, namespace, job, vm) (vmpulse_estimated_busy_seconds_total offset 90m or vmpulse_agent_probe_enabled{probe="busy_threads"} offset 90m == 1)
                    or quantile_over_time(0.5, rate(vmpulse_estimated_busy_seconds_total[5m])[2h:10m] offset 1h)
                  )
                  unless on (cluster, namespace, job, vm) (vmpulse_estimated_busy_seconds_total offset 24h or vmpulse_agent_probe_enabled{probe="busy_threads"} offset 24h == 1)
                  or max_over_time(rate(vmpulse_estimated_busy_seconds_total[5m])[2h:5m] offset 23h)
                  or 0 * count_over_time(vmpulse_estimated_busy_seconds_total[5m])
                )
              )
              unless (
                (
                  vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 5m)
                  or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 5m)
                )
                unless on (cluster, namespace, job, vm) (vmpulse_estimated_busy_seconds_total offset 90m or vmpulse_agent_probe_enabled{probe="busy_threads"} offset 90m == 1)
                unless on (cluster, namespace, job, vm) (vmpulse_estimated_busy_seconds_total offset 24h or vmpulse_agent_probe_enabled{probe="busy_threads"} offset 24h == 1)
              )
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: One method keeps at least {{ .Value | humanizePercentage }} of a core busy in `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( label_replace( topk without (pool, site, caller) ( 1, ( rate(vmpulse_estimated_busy_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"}[5m]) ) - on (cluster, namespace, job, vm, pool, site, caller) group_left () 3 * max by (cluster, namespace, job, vm, pool, site, caller) ( ( last_over_time( ( rate(vmpulse_estimated_busy_seconds_total{vm=%[2]q}[5m]) and ignoring (pool, site, caller) ( vmpulse_vm_start_time_seconds{vm=%[2]q} unless vmpulse_vm_start_time_seconds{vm=%[2]q} == last_over_time(vmpulse_vm_start_time_seconds{vm=%[2]q}[10m] offset 5m) or vmpulse_agent_last_poll_timestamp_seconds{vm=%[2]q} unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds{vm=%[2]q}[10m] offset 5m) ) )[90m:1m] ) unless on (cluster, namespace, job, vm) (vmpulse_estimated_busy_seconds_total{vm=%[2]q} offset 90m or vmpulse_agent_probe_enabled{vm=%[2]q, probe=\"busy_threads\"} offset 90m == 1) or quantile_over_time(0.5, rate(vmpulse_estimated_busy_seconds_total{vm=%[2]q}[5m])[2h:10m] offset 1h) ) unless on (cluster, namespace, job, vm) (vmpulse_estimated_busy_seconds_total{vm=%[2]q} offset 24h or vmpulse_agent_probe_enabled{vm=%[2]q, probe=\"busy_threads\"} offset 24h == 1) or max_over_time(rate(vmpulse_estimated_busy_seconds_total{vm=%[2]q}[5m])[2h:5m] offset 23h) or 0 * count_over_time(vmpulse_estimated_busy_seconds_total{vm=%[2]q}[5m]) ) ), \"wording\", \"The busiest method is\", \"\", \"\" ), \"detail\", \"$1\", \"pool\", \"(.*)\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsethreadspinning"
      - alert: VmpulseContainerThrottled
        expr: |-
          (
            (
              rate(vmpulse_container_cpu_throttled_seconds_total[5m])
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The CPU limit holds `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` back for {{ .Value | printf "%.2f" }} seconds in every second.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( label_replace( topk without (pool, site, caller) ( 1, rate(vmpulse_estimated_busy_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"}[5m]) > 0.1 ), \"wording\", \"The busiest method is\", \"\", \"\" ), \"detail\", \"$1\", \"pool\", \"(.*)\" ) or ignoring (class, site, caller, pool, wording, detail) label_replace( label_replace( topk without (pool) ( 1, rate(vmpulse_thread_pool_cpu_seconds_total{%[1]s}[5m]) > 0 ), \"wording\", \"The busiest pool of threads is\", \"\", \"\" ), \"site\", \"$1\", \"pool\", \"(.*)\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsecontainerthrottled"
      - alert: VmpulseOutOfMemory
        expr: |-
          (
            sum without () (
              (vmpulse_out_of_memory_errors_total > 0 unless vmpulse_out_of_memory_errors_total offset 10m)
              and ignoring (kind) (time() - vmpulse_vm_start_time_seconds < 600 or vmpulse_vm_start_time_seconds offset 10m)
              or increase(vmpulse_out_of_memory_errors_total[10m])
            )
          ) > 0
        for: 0m
        labels:
          severity: critical
        annotations:
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` has run out of memory, of the kind `{{ index .Labels "kind" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if not (eq $name "__name__" "kind") }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 3, \"detail\", \"$1\", \"class\", \"(.*)\" ), \"kind\", \"heap\", \"\", \"\" ) or label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 3, \"kind\", \"metaspace\", \"\", \"\" ) or label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_direct_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_direct_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_direct_bytes{%[1]s} ) / 3, \"kind\", \"direct\", \"\", \"\" ) or label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is started in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is started in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is started in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_threads{%[1]s} ) / 3 or ignoring (class, site, caller, pool, wording, detail) label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} - (0 * (vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} unless vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 30m) or min_over_time(vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"}[30m])) ), \"wording\", \"What grows most is the pool\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_thread_pool_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} - (0 * (vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} unless vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 6h) or min_over_time(vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"}[6h])) ), \"wording\", \"What grows most is the pool\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_thread_pool_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} ), \"wording\", \"The largest part is the pool\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_thread_pool_threads{%[1]s} ) / 3, \"site\", \"$1\", \"pool\", \"(.*)\" ), \"kind\", \"threads\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if eq (index .Labels "kind") (index $.Labels "kind") }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}{{ end }}'
          runbook_url: "#vmpulseoutofmemory"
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
              or
              label_replace(
                min_over_time(vmpulse_heap_used_bytes[10m])
                / (last_over_time(vmpulse_heap_max_bytes[5m]) > 0)
                unless sum without (kind) (increase(vmpulse_gc_collections_total[10m])) == 0,
                "pool", "heap", "", ""
              )
            )
            unless ignoring (pool) last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.9
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: '`{{ index .Labels "pool" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` stays {{ .Value | humanizePercentage }} full.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if not (eq $name "__name__" "pool") }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "group without () (jvm_memory_pool_max_bytes{%[1]s, pool=~\"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?\"}) * ignoring (class, site, caller, pool, wording, detail) group_left (site, caller, wording, detail) ( label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 3, \"detail\", \"$1\", \"class\", \"(.*)\" ) )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if eq (index .Labels "pool") (index $.Labels "pool") }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}{{ end }}'
          runbook_url: "#vmpulseheapfilling"
      - alert: VmpulseMetaspaceFilling
        expr: |-
          (
            (
              min_over_time(jvm_memory_pool_committed_bytes{vm!="", pool=~"Metaspace|Compressed Class Space"}[10m])
              / (last_over_time(jvm_memory_pool_max_bytes{vm!="", pool=~"Metaspace|Compressed Class Space"}[5m]) > 0)
              * (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"Metaspace|Compressed Class Space"}[10m]) > bool (last_over_time(jvm_memory_pool_max_bytes{vm!="", pool=~"Metaspace|Compressed Class Space"}[5m]) > 0) / 2)
              or 0 * jvm_memory_pool_used_bytes{vm!="", pool=~"Metaspace|Compressed Class Space"}
            )
            unless ignoring (pool) last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.9
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: '`{{ index .Labels "pool" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` stays {{ .Value | humanizePercentage }} full.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if not (eq $name "__name__" "pool") }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "group without () (jvm_memory_pool_max_bytes{%[1]s, pool=~\"Metaspace|Compressed Class Space\"}) * ignoring (class, site, caller, pool, wording, detail) group_left (site, caller, wording, detail) ( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 3 )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if eq (index .Labels "pool") (index $.Labels "pool") }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}{{ end }}'
          runbook_url: "#vmpulsemetaspacefilling"
      - alert: VmpulseContainerMemoryHigh
        expr: |-
          (
            (
              min_over_time(vmpulse_container_memory_used_bytes[2m]) / (last_over_time(vmpulse_container_memory_limit_bytes[2m]) > 0)
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.9
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: The container of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` uses {{ .Value | humanizePercentage }} of its memory limit.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"Direct memory grows in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () vmpulse_container_memory_limit_bytes{%[1]s} / 20 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"Direct memory grows in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () vmpulse_container_memory_limit_bytes{%[1]s} / 20 or ignoring (class, site, caller, pool, wording, detail) label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"The heap grows in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () vmpulse_container_memory_limit_bytes{%[1]s} / 20 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"The heap grows in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () vmpulse_container_memory_limit_bytes{%[1]s} / 20, \"detail\", \"$1\", \"class\", \"(.*)\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsecontainermemoryhigh"
      - alert: VmpulseFileDescriptorsHigh
        expr: |-
          (
            (
              min_over_time(vmpulse_process_open_fds[2m]) / (last_over_time(vmpulse_process_max_fds[2m]) > 0)
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.8
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` uses {{ .Value | humanizePercentage }} of the file descriptors that it may open.'
          runbook_url: "#vmpulsefiledescriptorshigh"
      - alert: VmpulseHeapLeak
        expr: |-
          (
            (
              (
                sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m])) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 5m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 5m)) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 10m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 10m)) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 15m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (pool) (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[5m])) > sum without (pool) (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[5m] offset 15m)) + 0.03 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                or
                sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m])) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 60m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 60m)) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 120m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 120m)) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 180m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (pool) (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[5m])) > sum without (pool) (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[5m] offset 180m)) + 0.03 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                or
                sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m])) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 480m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 480m)) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 960m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 960m)) > sum without (class, site, caller) (min_over_time(vmpulse_estimated_live_bytes[5m] offset 1440m)) + 0.01 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
                and sum without (pool) (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[5m])) > sum without (pool) (min_over_time(jvm_memory_pool_used_bytes{vm!="", pool=~"G1 Old Gen|PS Old Gen|Tenured Gen|CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?"}[5m] offset 1440m)) + 0.03 * sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
              )
              / sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0.4
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Live objects keep growing in `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`, and fill {{ .Value | humanizePercentage }} of its heap.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_live_bytes{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_live_bytes{%[1]s} ) / 3, \"detail\", \"$1\", \"class\", \"(.*)\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulseheapleak"
      - alert: VmpulseDirectMemoryLeak
        expr: |-
          (
            (
              (
                sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m])) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 5m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 5m)) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 10m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 10m)) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 15m)) + 8 * 2^20
                or
                sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m])) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 60m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 60m)) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 120m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 120m)) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 180m)) + 8 * 2^20
                or
                sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m])) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 480m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 480m)) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 960m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 960m)) > sum without (site, caller, pool) (min_over_time(vmpulse_estimated_direct_bytes[5m] offset 1440m)) + 8 * 2^20
              )
              unless (
                sum without (site, caller, pool) (vmpulse_estimated_direct_bytes)
                  <= sum without (site, caller, pool) (max_over_time(vmpulse_estimated_direct_bytes[24h] offset 4h))
                unless changes(vmpulse_vm_start_time_seconds[28h]) > 0
              )
              or
              (
                sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m])) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 5m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 5m)) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 10m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 10m)) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 15m)) + 8 * 2^20
                or
                sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m])) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 60m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 60m)) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 120m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 120m)) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 180m)) + 8 * 2^20
                or
                sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m])) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 480m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 480m)) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 960m)) + 8 * 2^20
                and sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 960m)) > sum without (site, caller, pool) (min_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[5m] offset 1440m)) + 8 * 2^20
              )
              unless (
                sum without (site, caller, pool) (jvm_buffer_pool_used_bytes{vm!="", pool="direct"})
                  <= sum without (site, caller, pool) (max_over_time(jvm_buffer_pool_used_bytes{vm!="", pool="direct"}[24h] offset 4h))
                unless changes(vmpulse_vm_start_time_seconds[28h]) > 0
              )
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 134217728
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Direct memory keeps growing in `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`, and has reached {{ .Value | humanize1024 }}B.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_direct_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_direct_bytes{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is allocated in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_estimated_direct_bytes{%[1]s} ) / 3" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsedirectmemoryleak"
      - alert: VmpulseThreadLeak
        expr: |-
          (
            (
              (
                min_over_time(vmpulse_process_threads[5m]) > min_over_time(vmpulse_process_threads[5m] offset 5m) + 20
                and min_over_time(vmpulse_process_threads[5m] offset 5m) > min_over_time(vmpulse_process_threads[5m] offset 10m) + 20
                and min_over_time(vmpulse_process_threads[5m] offset 10m) > min_over_time(vmpulse_process_threads[5m] offset 15m) + 20
                or
                min_over_time(vmpulse_process_threads[5m]) > min_over_time(vmpulse_process_threads[5m] offset 60m) + 20
                and min_over_time(vmpulse_process_threads[5m] offset 60m) > min_over_time(vmpulse_process_threads[5m] offset 120m) + 20
                and min_over_time(vmpulse_process_threads[5m] offset 120m) > min_over_time(vmpulse_process_threads[5m] offset 180m) + 20
                or
                min_over_time(vmpulse_process_threads[5m]) > min_over_time(vmpulse_process_threads[5m] offset 480m) + 20
                and min_over_time(vmpulse_process_threads[5m] offset 480m) > min_over_time(vmpulse_process_threads[5m] offset 960m) + 20
                and min_over_time(vmpulse_process_threads[5m] offset 960m) > min_over_time(vmpulse_process_threads[5m] offset 1440m) + 20
              )
              unless (
                sum without (site, caller, pool) (vmpulse_process_threads)
                  <= sum without (site, caller, pool) (max_over_time(vmpulse_process_threads[24h] offset 4h))
                unless changes(vmpulse_vm_start_time_seconds[28h]) > 0
              )
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 500
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` keeps gaining threads, and has {{ .Value | humanize }}.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is started in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is started in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_threads{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is started in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_threads{%[1]s} ) / 3 or ignoring (class, site, caller, pool, wording, detail) label_replace( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} - (0 * (vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} unless vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 30m) or min_over_time(vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"}[30m])) ), \"wording\", \"What grows most is the pool\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_thread_pool_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} - (0 * (vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} unless vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} offset 6h) or min_over_time(vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"}[6h])) ), \"wording\", \"What grows most is the pool\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_thread_pool_threads{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_thread_pool_threads{%[1]s, pool!=\"__overflow__\"} ), \"wording\", \"The largest part is the pool\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_thread_pool_threads{%[1]s} ) / 3, \"site\", \"$1\", \"pool\", \"(.*)\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}'
          runbook_url: "#vmpulsethreadleak"
      - alert: VmpulseClassLoaderLeak
        expr: |-
          (
            (
              (
                min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m]) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 5m) + 10
                and min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 5m) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 10m) + 10
                and min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 10m) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 15m) + 10
                or
                min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m]) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 60m) + 10
                and min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 60m) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 120m) + 10
                and min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 120m) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 180m) + 10
                or
                min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m]) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 480m) + 10
                and min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 480m) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 960m) + 10
                and min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 960m) > min_over_time(vmpulse_class_loaders{class!~".*[.]DelegatingClassLoader"}[5m] offset 1440m) + 10
              )
              or
              0 * vmpulse_vm_up
            )
            unless ignoring (class) last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 100
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` keeps gaining class loaders, and has {{ .Value | humanize }} of the class `{{ index .Labels "class" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if not (eq $name "__name__" "class") }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "group without () (vmpulse_class_loaders{%[1]s}) * ignoring (class, site, caller, pool, wording, detail) group_left (site, caller, wording, detail) ( label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"What grows most is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h and ignoring (class, site, caller, pool) vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} offset 6h) or min_over_time(vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"}[6h])) ), \"wording\", \"What grows most is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 10 or ignoring (class, site, caller, pool, wording, detail) label_replace( topk without (class, site, caller, pool) ( 1, vmpulse_site_class_loaders{%[1]s, site!~\"unspecified|__overflow__\"} ), \"wording\", \"The largest part is loaded in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () sum without (class, site, caller, pool) ( vmpulse_site_class_loaders{%[1]s} ) / 3 )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if eq (index .Labels "class") (index $.Labels "class") }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}{{ end }}'
          runbook_url: "#vmpulseclassloaderleak"
      - alert: VmpulseNativeMemoryLeak
        expr: |-
          (
            (
              (
                6 * min_over_time(
                  (
                    min_over_time(vmpulse_process_anonymous_memory_bytes[10m]) - min_over_time(vmpulse_process_anonymous_memory_bytes[10m] offset 10m)
                    - sum without (pool) (
                      clamp_min(max_over_time(jvm_memory_pool_used_bytes{vm!=""}[10m]) - max_over_time(jvm_memory_pool_used_bytes{vm!=""}[30m] offset 10m), 0)
                    )
                  )[20m:5m]
                )
              )
              * (
                last_over_time(vmpulse_vm_start_time_seconds[5m])
                  == bool last_over_time(vmpulse_vm_start_time_seconds[1h] offset 40m)
                or 0 * last_over_time(vmpulse_vm_start_time_seconds[5m])
              )
              * (changes(vmpulse_vm_start_time_seconds[1h]) == bool 0)
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 134217728
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Outside its memory pools, `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` grows by at least {{ .Value | humanize1024 }}B an hour.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"Direct memory grows in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () (vmpulse_process_anonymous_memory_bytes{%[1]s} - min_over_time(vmpulse_process_anonymous_memory_bytes{%[1]s}[30m])) / 3" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsenativememoryleak"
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
          summary: Outside its heap, `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` grows by at least {{ .Value | humanize1024 }}B an hour.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} - (0 * (vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} unless vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m and ignoring (class, site, caller, pool) vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"} offset 30m) or min_over_time(vmpulse_estimated_direct_bytes{%[1]s, site!~\"unspecified|__overflow__\"}[30m])) ), \"wording\", \"Direct memory grows in\", \"\", \"\" ) > ignoring (class, site, caller, pool, wording, detail) group_left () (vmpulse_process_anonymous_memory_bytes{%[1]s} - min_over_time(vmpulse_process_anonymous_memory_bytes{%[1]s}[30m])) / 3" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulseoffheapgrowth"
      - alert: VmpulseExporterDown
        expr: |-
          (
            1 - (
              up{job=~".*vmpulse.*"}
              or up and on (job, instance) last_over_time(vmpulse_exporter_build_info[24h])
            )
          ) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape the exporter at `{{ index .Labels "instance" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`, so its VMs are not monitored.
          runbook_url: "#vmpulseexporterdown"
      - alert: VmpulseSidecarWithoutVm
        expr: |-
          (
            sum without (state) (vmpulse_exporter_vms{pod!=""}) == bool 0
            or
            0 * sum without (state) (vmpulse_exporter_vms)
          ) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The sidecar of the pod `{{ index .Labels "pod" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` finds no VM, so nothing there is monitored.
          runbook_url: "#vmpulsesidecarwithoutvm"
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
          runbook_url: "#vmpulseseriesoverflow"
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
          runbook_url: "#vmpulseseriesdropped"
      - alert: VmpulseVmUnreadable
        expr: |-
          (
            vmpulse_exporter_unreadable_files
          ) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The exporter cannot read {{ .Value | humanize }} {{ if eq (humanize .Value) "1" }}file or folder{{ else }}files or folders{{ end }} of the source `{{ index .Labels "source" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`.
          runbook_url: "#vmpulsevmunreadable"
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
          runbook_url: "#vmpulsereloadfailed"
      - alert: VmpulseMbeanRulesFailing
        expr: |-
          (
            (
              sum without () (jmx_scrape_error{vm!=""} > 0)
              or
              increase(jmx_config_reload_failure_total{vm!=""}[10m]) > bool 0
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The agent in `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` cannot read the MBeans, or cannot apply a changed rule file.
          runbook_url: "#vmpulsembeanrulesfailing"
      - alert: VmpulseMbeanBlocked
        expr: |-
          (
            (
              sum without (state) (vmpulse_agent_mbeans{state="blocked"})
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ .Value | humanize }} {{ if eq (humanize .Value) "1" }}MBean{{ else }}MBeans{{ end }} of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` {{ if eq (humanize .Value) "1" }}does{{ else }}do{{ end }} not answer.'
          runbook_url: "#vmpulsembeanblocked"
      - alert: VmpulseMbeanSeriesDropped
        expr: |-
          (
            (
              sum without (reason, line) (vmpulse_agent_mbean_dropped_series)
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The agent in `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` leaves out {{ .Value | humanize }} series of MBeans.
          runbook_url: "#vmpulsembeanseriesdropped"
      - alert: VmpulseMbeansStale
        expr: |-
          (
            (
              (vmpulse_agent_last_poll_timestamp_seconds - vmpulse_agent_mbean_last_poll_timestamp_seconds)
              / vmpulse_agent_mbean_poll_interval_seconds
              or
              0 * vmpulse_vm_up
            )
            unless last_over_time(vmpulse_vm_up[1h]) == 0
          ) > 4
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '`{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` has missed {{ .Value | humanize }} polls of its MBeans, so their series are out of date.'
          runbook_url: "#vmpulsembeansstale"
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
          summary: '{{ .Value | humanize }} {{ if eq (humanize .Value) "1" }}thread{{ else }}threads{{ end }} of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` {{ if eq (humanize .Value) "1" }}is{{ else }}are{{ end }} blocked on monitors or locks.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, irate(vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"}[3m]) or (vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ), \"wording\", \"The lock is held by\", \"\", \"\" ) and ignoring (class, site, caller, wording) sum without (class, site, caller) ( irate(vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"}[3m]) or (vmpulse_lock_holder_seconds_total{%[1]s, site!~\"unspecified|__overflow__\"} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ) > sum without (class, site, caller) ( last_over_time(vmpulse_blocked_threads{%[1]s}[2m]) ) / 3 or ignoring (class, site, caller, wording) label_replace( topk without (class, site, caller) ( 1, last_over_time(vmpulse_blocked_threads{%[1]s}[2m]) > 0 ), \"wording\", \"The holder is not known. Most wait in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}'
          runbook_url: "#vmpulsethreadsblocked"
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
                  (
                    last_over_time(
                      (
                        rate(vmpulse_resource_wait_seconds_total[3m])
                        and ignoring (site, caller) (
                          vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 5m)
                          or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 5m)
                        )
                      )[90m:1m]
                    )
                    unless on (cluster, namespace, job, vm) (vmpulse_resource_wait_seconds_total offset 90m or vmpulse_agent_probe_enabled{probe="resource_waits"} offset 90m == 1)
                    or quantile_over_time(0.5, rate(vmpulse_resource_wait_seconds_total[3m])[2h:10m] offset 1h)
                  )
                  unless on (cluster, namespace, job, vm) (vmpulse_resource_wait_seconds_total offset 24h or vmpulse_agent_probe_enabled{probe="resource_waits"} offset 24h == 1)
                  or quantile_over_time(0.5, rate(vmpulse_resource_wait_seconds_total[3m])[2h:5m] offset 23h)
                  or 0 * count_over_time(vmpulse_resource_wait_seconds_total[3m])
                )
                > 0
              )
              unless (
                (
                  vmpulse_vm_start_time_seconds unless vmpulse_vm_start_time_seconds == last_over_time(vmpulse_vm_start_time_seconds[10m] offset 5m)
                  or vmpulse_agent_last_poll_timestamp_seconds unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds[10m] offset 5m)
                )
                unless on (cluster, namespace, job, vm) (vmpulse_resource_wait_seconds_total offset 90m or vmpulse_agent_probe_enabled{probe="resource_waits"} offset 90m == 1)
                unless on (cluster, namespace, job, vm) (vmpulse_resource_wait_seconds_total offset 24h or vmpulse_agent_probe_enabled{probe="resource_waits"} offset 24h == 1)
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
          summary: At least {{ .Value | humanize }} threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` wait for a pool or another resource.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, ( irate(vmpulse_resource_wait_seconds_total{%[1]s}[3m]) or (vmpulse_resource_wait_seconds_total{%[1]s} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ) - on (cluster, namespace, job, vm, site, caller) group_left () 3 * max by (cluster, namespace, job, vm, site, caller) ( ( last_over_time( ( rate(vmpulse_resource_wait_seconds_total{vm=%[2]q}[3m]) and ignoring (site, caller) ( vmpulse_vm_start_time_seconds{vm=%[2]q} unless vmpulse_vm_start_time_seconds{vm=%[2]q} == last_over_time(vmpulse_vm_start_time_seconds{vm=%[2]q}[10m] offset 5m) or vmpulse_agent_last_poll_timestamp_seconds{vm=%[2]q} unless last_over_time(vmpulse_agent_last_poll_timestamp_seconds{vm=%[2]q}[10m] offset 5m) ) )[90m:1m] ) unless on (cluster, namespace, job, vm) (vmpulse_resource_wait_seconds_total{vm=%[2]q} offset 90m or vmpulse_agent_probe_enabled{vm=%[2]q, probe=\"resource_waits\"} offset 90m == 1) or quantile_over_time(0.5, rate(vmpulse_resource_wait_seconds_total{vm=%[2]q}[3m])[2h:10m] offset 1h) ) unless on (cluster, namespace, job, vm) (vmpulse_resource_wait_seconds_total{vm=%[2]q} offset 24h or vmpulse_agent_probe_enabled{vm=%[2]q, probe=\"resource_waits\"} offset 24h == 1) or quantile_over_time(0.5, rate(vmpulse_resource_wait_seconds_total{vm=%[2]q}[3m])[2h:5m] offset 23h) or 0 * count_over_time(vmpulse_resource_wait_seconds_total{vm=%[2]q}[3m]) ) > 0 ), \"wording\", \"Most wait in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsepoolexhausted"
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
          summary: Virtual threads of `{{ index .Labels "vm" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}` cannot run, because {{ .Value | humanize }} carrier {{ if eq (humanize .Value) "1" }}thread is{{ else }}threads are{{ end }} pinned.{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}{{ range $name, $text := .Labels }}{{ if ne $name "__name__" }}{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}{{ range printf "label_replace( topk without (class, site, caller) ( 1, irate(vmpulse_virtual_thread_pinned_seconds_total{%[1]s}[3m]) or (vmpulse_virtual_thread_pinned_seconds_total{%[1]s} / 60 and ignoring (class, site, caller) vmpulse_vm_up{%[1]s} offset 1m) ), \"wording\", \"Most are pinned in\", \"\", \"\" )" $vm (index .Labels "vm") | query | sortByLabel "site" }}{{ if index .Labels "site" }} {{ index .Labels "wording" }} `{{ index .Labels "site" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ if index .Labels "caller" }}, called from `{{ index .Labels "caller" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`{{ end }}{{ if index .Labels "detail" }} (`{{ index .Labels "detail" | reReplaceAll "[\x60\x3c\x3e\x26\\pC]" "?" }}`){{ end }}.{{ end }}{{ end }}
          runbook_url: "#vmpulsecarrierspinned"
  - name: vmpulse-pods
    rules:
      - record: vmpulse:container:info
        expr: |-
          group by (container_id, namespace, pod, container) (
            label_replace(
              last_over_time(kube_pod_container_info{container_id!=""}[15m]),
              "container_id", "$1", "container_id", ".+://(.+)"
            )
          )
