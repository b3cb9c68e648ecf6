import { firstOf, living, promql, service } from "../promql.js";
import type { Alert } from "./alert.js";

const handles = "vmpulse_jni_live_handles";
const peers = `${service}, kind, library`;

/**
 * Holds while even the lowest count in `span` is above the highest of the day that ended `ago`. A
 * daily peak is not, nor are handles that pile up until a collection frees them. If that day had
 * another VM with the same labels, only its last `span` is used.
 */
function atNewHigh(span: string, ago: string): string {
  return promql`
    min_over_time(${handles}[${span}]) > (
      max_over_time(${handles}[24h] offset ${ago})
        unless ignoring (kind, library) changes(vmpulse_vm_start_time_seconds[28h]) > 0
      or max_over_time(${handles}[${span}] offset ${ago})
    )`;
}

// More than a handle a second. With `for`, it outlasts a warm-up of up to ten minutes.
const fastLeak = promql`
  deriv(${handles}[10m]) > 1
  and ${atNewHigh("2m", "4m")}`;

// Any pace, but over hours. It takes two rises, because one may be a cache that was filled,
// and more than any peer had, or a new pod's first morning would be one.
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
  // Handles per second.
  query: living(firstOf(fastLeak, slowLeak, `0 * ${handles}`), "kind, library"),
  above: 0.01,
  for: "10m",
  summary: '{library} leaks {value|printf "%.2f"} {kind} JNI handles a second in {vm}.',
};
