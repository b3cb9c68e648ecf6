# The agent's reading of MBeans. Series have one sample a minute.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A rule file that never loaded, or stays invalid, is reported
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="kafka", pid="7"}', values: 1x25}
      - {series: 'jmx_scrape_error{vm="kafka", pid="7"}', values: 0x25}
      - {series: 'jmx_config_reload_failure_total{vm="kafka", pid="7"}', values: 0x3 4+4x21}
      - {series: 'vmpulse_vm_up{vm="shop", pid="8"}', values: 1x25}
      - {series: 'jmx_scrape_error{vm="shop", pid="8"}', values: 1x25}
      - {series: 'jmx_config_reload_failure_total{vm="shop", pid="8"}', values: 1x25}
    alert_rule_test:
      - alertname: VmpulseMbeanRulesFailing
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning, vm: kafka, pid: "7"}
            exp_annotations:
              summary: The agent in `kafka` cannot read the MBeans, or cannot apply a changed rule file.
              runbook_url: docs/alerts.md#vmpulsembeanrulesfailing
          - exp_labels: {severity: warning, vm: shop, pid: "8"}
            exp_annotations:
              summary: The agent in `shop` cannot read the MBeans, or cannot apply a changed rule file.
              runbook_url: docs/alerts.md#vmpulsembeanrulesfailing

  - name: Blocked getters and dropped series that last are each one alert for the VM
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="kafka", pid="7"}', values: 1x35}
      - {series: 'vmpulse_agent_mbeans{vm="kafka", pid="7", state="ok"}', values: 900x35}
      - {series: 'vmpulse_agent_mbeans{vm="kafka", pid="7", state="blocked"}', values: 0x3 1x31}
      - {series: 'vmpulse_agent_mbean_dropped_series{vm="kafka", pid="7", reason="limit", line="4"}', values: 20x35}
      - {series: 'vmpulse_agent_mbean_dropped_series{vm="kafka", pid="7", reason="limit", line="9"}', values: 3x35}
    alert_rule_test:
      - alertname: VmpulseMbeanBlocked
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, vm: kafka, pid: "7"}
            exp_annotations:
              summary: 1 MBean of `kafka` does not answer.
              runbook_url: docs/alerts.md#vmpulsembeanblocked
      - alertname: VmpulseMbeanSeriesDropped
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, vm: kafka, pid: "7"}
            exp_annotations:
              summary: The agent in `kafka` leaves out 23 series of MBeans.
              runbook_url: docs/alerts.md#vmpulsembeanseriesdropped

  - name: Polls that have stopped are reported, but not those that are rare or of a hung VM
    interval: 1m
    input_series:
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="stale"}', values: 0+60x10}
      - {series: 'vmpulse_agent_mbean_last_poll_timestamp_seconds{vm="stale"}', values: 0x10}
      - {series: 'vmpulse_agent_mbean_poll_interval_seconds{vm="stale"}', values: 15x10}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="rare"}', values: 0+60x10}
      - {series: 'vmpulse_agent_mbean_last_poll_timestamp_seconds{vm="rare"}', values: 0x4 300x5}
      - {series: 'vmpulse_agent_mbean_poll_interval_seconds{vm="rare"}', values: 300x10}
      - {series: 'vmpulse_agent_last_poll_timestamp_seconds{vm="hung"}', values: 10x10}
      - {series: 'vmpulse_agent_mbean_last_poll_timestamp_seconds{vm="hung"}', values: 0x10}
      - {series: 'vmpulse_agent_mbean_poll_interval_seconds{vm="hung"}', values: 15x10}
    alert_rule_test:
      - alertname: VmpulseMbeansStale
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, vm: stale}
            exp_annotations:
              summary: "`stale` has missed 36 polls of its MBeans, so their series are out of date."
              runbook_url: docs/alerts.md#vmpulsembeansstale

  - name: Passing faults, getters that throw, a dead VM and jmx_exporter's own series raise nothing
    interval: 1m
    input_series:
      - {series: 'vmpulse_vm_up{vm="kafka", pid="7"}', values: 1x35}
      - {series: 'jmx_scrape_error{vm="kafka", pid="7"}', values: 1 0x34}
      - {series: 'jmx_config_reload_failure_total{vm="kafka", pid="7"}', values: 0x4 3x30}
      - {series: 'vmpulse_agent_mbeans{vm="kafka", pid="7", state="failed"}', values: 5x35}
      - {series: 'vmpulse_agent_mbeans{vm="kafka", pid="7", state="blocked"}', values: 1x5 0x29}
      - {series: 'vmpulse_agent_mbean_dropped_series{vm="kafka", pid="7", reason="limit", line="4"}', values: 1x10 stale}
      - {series: 'vmpulse_vm_up{vm="tool", pid="8"}', values: 0x35}
      - {series: 'jmx_scrape_error{vm="tool", pid="8"}', values: 1x35}
      - {series: 'jmx_scrape_error{job="jmx"}', values: 1x35}
      - {series: 'jmx_config_reload_failure_total{job="jmx"}', values: 0+4x35}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 35m, exp_samples: []}
