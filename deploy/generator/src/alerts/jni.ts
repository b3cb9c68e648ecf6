import { firstOf, living, promql, service } from "../promql.js";
import type { Alert } from "./alert.js";

const handles = "vmpulse_jni_live_handles";
const peers = `${service}, kind, library`;

/**
 * Matches while even the lowest count in the last `span` is above the highest count in the 24 hours
 * that ended `ago`. That excludes daily peaks, and handles that accumulate until a collection frees
 * them. If the VM restarted with the same labels in that day, only the day's last `span` is
 * compared.
 */
function atNewHigh(span: string, ago: string): string {
  return promql`
    min_over_time(${handles}[${span}]) > (
      max_over_time(${handles}[24h] offset ${ago})
        unless ignoring (kind, library) changes(vmpulse_vm_start_time_seconds[28h]) > 0
      or max_over_time(${handles}[${span}] offset ${ago})
    )`;
}

// Matches growth of over one handle a second. Together with the alert's `for`, it ignores a warm-up
// of up to ten minutes.
const fastLeak = promql`
  deriv(${handles}[10m]) > 1
  and ${atNewHigh("2m", "4m")}`;

// Matches growth at any rate that lasts for hours. The count must rise twice, because a single rise
// may be a cache that filled. It must also exceed the peak of every VM of the service, or a new
// pod's first busy morning would look like a leak.
const slowLeak = promql`
  deriv(${handles}[6h])
  and ${atNewHigh("1h", "2h")}
  and min_over_time(${handles}[1h] offset 2h)
    > max_over_time(${handles}[1h] offset 4h)
  and ${handles} > on (${peers}) group_left ()
    max by (${peers}) (max_over_time(${handles}[24h] offset 2h))`;

export const jniHandleLeak: Alert = {
  name: "VmpulseJniHandleLeak",
  severity: "warning",
  query: living(firstOf(fastLeak, slowLeak, `0 * ${handles}`), "kind, library"),
  unit: "Handles leaked in a second",
  above: 0.01,
  for: "10m",
  summary: '{library} leaks {value|printf "%.2f"} {kind} JNI handles a second in {vm}.',
};
