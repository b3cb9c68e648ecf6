// Alerts that say that the other alerts cannot see everything.
import { firstOf, living, promql } from "../promql.js";
import type { Alert } from "./alert.js";

/**
 * The share of a family that has no name. Below `least`, the total is taken to be that much, so
 * that a trickle does not count.
 */
function unnamedShare(
  family: string,
  label: string,
  least: number,
  amount = (series: string) => `rate(${series}[30m])`,
): string {
  return promql`
    label_replace(
      sum without (${label}) (${amount(`${family}{${label}="__overflow__"}`)})
      / clamp_min(sum without (${label}) (${amount(family)}), ${least}),
      "family", "${family}", "", ""
    )`;
}

export const seriesOverflow: Alert = {
  name: "VmpulseSeriesOverflow",
  severity: "info",
  // The agent's caps are meant to cut off a long tail, so there it takes most of a family that an
  // alert reads. The library's limit is far off, and reaching it at all counts as 1.
  query: living(
    promql`
      max without (kind, reason) (
        ${firstOf(
          unnamedShare("vmpulse_monitor_contended_seconds_total", "class", 0.1),
          unnamedShare("vmpulse_lock_park_seconds_total", "class", 0.1),
          unnamedShare("vmpulse_lock_reservation_revocations_total", "class", 1),
          unnamedShare("vmpulse_exceptions_thrown_total", "class", 1),
          unnamedShare("vmpulse_stack_trace_captures_total", "class", 1),
          unnamedShare("vmpulse_jni_live_handles", "library", 1000, (series) => series),
          "vmpulse_library_overflows_total > bool 0",
          "0 * vmpulse_vm_up",
        )}
      )`,
    "family",
  ),
  above: 0.5,
  for: "30m",
  summary: "{family} of {vm} has run out of series, and no longer says what is at fault.",
};

export const seriesDropped: Alert = {
  name: "VmpulseSeriesDropped",
  severity: "warning",
  query: living("vmpulse_vm_dropped_series or 0 * vmpulse_vm_up", "reason"),
  above: 0,
  for: "15m",
  summary: "The exporter leaves out {value|humanize} series of {vm}, for the reason {reason}.",
};

export const unreadable: Alert = {
  name: "VmpulseVmUnreadable",
  severity: "warning",
  query: "vmpulse_exporter_unreadable_files",
  above: 0,
  for: "15m",
  summary: "The exporter cannot read {value|humanize} files or folders of the source {source}.",
};

export const reloadFailed: Alert = {
  name: "VmpulseReloadFailed",
  severity: "warning",
  query: firstOf(
    "1 - vmpulse_exporter_web_config_last_reload_successful > 0",
    "1 - vmpulse_exporter_config_last_reload_successful",
  ),
  above: 0,
  for: "15m",
  summary: "The exporter has refused a new configuration or certificate, and goes on with the old.",
};
