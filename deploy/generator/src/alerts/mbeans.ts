// Alerts about the agent's reading of MBeans. If that fails, the operator's own alerts go blind.
import { firstOf, orZero, promql } from "../promql.js";
import type { Alert } from "./alert.js";

export const mbeanRulesFailing: Alert = {
  name: "VmpulseMbeanRulesFailing",
  severity: "warning",
  // jmx_exporter has series of these names too, but without the label vm. The window is shorter
  // than `for`, so that a file which was caught half written raises no alert.
  query: orZero(
    firstOf(
      'sum without () (jmx_scrape_error{vm!=""} > 0)',
      'increase(jmx_config_reload_failure_total{vm!=""}[10m]) > bool 0',
    ),
  ),
  unit: "1 while they fail",
  above: 0,
  for: "15m",
  summary: "The agent in {vm} cannot read the MBeans, or cannot apply a changed rule file.",
};

export const mbeanBlocked: Alert = {
  name: "VmpulseMbeanBlocked",
  severity: "warning",
  query: orZero('sum without (state) (vmpulse_agent_mbeans{state="blocked"})'),
  unit: "Blocked MBeans",
  above: 0,
  for: "15m",
  summary: "{value|humanize} [MBean|MBeans] of {vm} [does|do] not answer.",
};

export const mbeanSeriesDropped: Alert = {
  name: "VmpulseMbeanSeriesDropped",
  severity: "warning",
  query: orZero("sum without (reason, line) (vmpulse_agent_mbean_dropped_series)"),
  unit: "Series left out",
  above: 0,
  for: "30m",
  summary: "The agent in {vm} leaves out {value|humanize} series of MBeans.",
};

const lastMbeanPoll = "vmpulse_agent_mbean_last_poll_timestamp_seconds";

export const mbeansStale: Alert = {
  name: "VmpulseMbeansStale",
  severity: "warning",
  // The value is the number of missed polls. It goes by the agent's other polls, so it depends on no
  // other clock, and stands still if the whole VM hangs, which is VmpulseVmHung's to report.
  query: orZero(promql`
    (vmpulse_agent_last_poll_timestamp_seconds - ${lastMbeanPoll})
    / vmpulse_agent_mbean_poll_interval_seconds`),
  unit: "Missed polls",
  above: 4,
  for: "5m",
  summary: "{vm} has missed {value|humanize} polls of its MBeans, so their series are out of date.",
};
