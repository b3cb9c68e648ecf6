// Alerts about gaps in the monitoring itself, which can make the other alerts miss something.
import { firstOf, living, promql } from "../promql.js";
import type { Alert } from "./alert.js";

/**
 * Returns the share of a family's total that is in its overflow series. A total below `least` is
 * rounded up to it, so that a handful of events cannot raise the alert.
 */
function overflowShare(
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
  // The agent is expected to put rare names in the overflow series, so the alert needs over half of
  // a family to be there. The library's limit is so high that any overflow counts as a share of 1.
  query: living(
    promql`
      max without (kind, reason) (
        ${firstOf(
          overflowShare("vmpulse_monitor_contended_seconds_total", "class", 0.1),
          overflowShare("vmpulse_lock_park_seconds_total", "class", 0.1),
          overflowShare("vmpulse_lock_reservation_revocations_total", "class", 1),
          overflowShare("vmpulse_exceptions_thrown_total", "class", 1),
          overflowShare("vmpulse_stack_trace_captures_total", "class", 1),
          overflowShare("vmpulse_jni_live_handles", "library", 1000, (series) => series),
          "vmpulse_library_overflows_total > bool 0",
          "0 * vmpulse_vm_up",
        )}
      )`,
    "family",
  ),
  unit: "The share of a family in its overflow series",
  above: 0.5,
  for: "30m",
  summary:
    "{family} of {vm} has reached its limit on series, so new label values are counted as overflow.",
};

export const seriesDropped: Alert = {
  name: "VmpulseSeriesDropped",
  severity: "warning",
  query: living("vmpulse_vm_dropped_series or 0 * vmpulse_vm_up", "reason"),
  unit: "Series left out",
  above: 0,
  for: "15m",
  summary: "The exporter leaves out {value|humanize} series of {vm}, for the reason {reason}.",
};

export const unreadable: Alert = {
  name: "VmpulseVmUnreadable",
  severity: "warning",
  query: "vmpulse_exporter_unreadable_files",
  unit: "Files and folders",
  above: 0,
  for: "15m",
  summary:
    "The exporter cannot read {value|humanize} [file or folder|files or folders] of the source {source}.",
};

const servedVms = (matchers: string) => `sum without (state) (vmpulse_exporter_vms${matchers})`;

export const sidecarWithoutVm: Alert = {
  name: "VmpulseSidecarWithoutVm",
  severity: "warning",
  // Only a sidecar's series have the label pod. A machine may well have no VM.
  query: firstOf(`${servedVms('{pod!=""}')} == bool 0`, `0 * ${servedVms("")}`),
  unit: "1 while it has none",
  above: 0,
  for: "15m",
  summary: "The sidecar of the pod {pod} finds no VM, so nothing there is monitored.",
};

export const reloadFailed: Alert = {
  name: "VmpulseReloadFailed",
  severity: "warning",
  query: firstOf(
    "1 - vmpulse_exporter_web_config_last_reload_successful > 0",
    "1 - vmpulse_exporter_config_last_reload_successful",
  ),
  unit: "1 after a failed reload",
  above: 0,
  for: "15m",
  summary:
    "The exporter has refused a new configuration or certificate, and still uses the old one.",
};
