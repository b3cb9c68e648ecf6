import { firstOf, living, promql } from "../promql.js";
import type { Alert } from "./alert.js";
import { largest, named } from "./culprits.js";

// The share of time in GC pauses. The second query uses the agent's histogram, for an exporter that
// cannot read hsperfdata.
const gcShare = firstOf(
  "sum without (kind) (rate(vmpulse_gc_pause_seconds_total[5m]))",
  "rate(vmpulse_gc_pause_duration_seconds_sum[5m])",
);
const safepointShare = "rate(vmpulse_safepoint_seconds_total[5m])";

export const gcTimeHigh: Alert = {
  name: "VmpulseGcTimeHigh",
  severity: "warning",
  query: living(gcShare),
  unit: "The share of time in GC pauses",
  above: 0.1,
  for: "10m",
  summary: "Garbage collection stops {vm} for {value|humanizePercentage} of the time.",
  culprits: (scope) =>
    largest(
      `rate(${scope.ofVm("vmpulse_estimated_site_allocated_bytes_total", named)}[5m]) > 0`,
      "The most bytes are allocated in",
    ),
};

export const safepointTimeHigh: Alert = {
  name: "VmpulseSafepointTimeHigh",
  severity: "warning",
  // GC pauses are subtracted because they have their own alert. The time to reach safepoints and
  // the GC pauses each count as 0 if the VM does not supply them.
  query: living(promql`
    ${safepointShare}
    + (rate(vmpulse_safepoint_sync_seconds_total[5m]) or 0 * ${safepointShare})
    - (
      ${firstOf(gcShare, `0 * ${safepointShare}`)}
    )`),
  unit: "The share of time in other safepoints",
  above: 0.1,
  for: "10m",
  summary:
    "Safepoints stop {vm} for {value|humanizePercentage} of the time, not counting GC pauses.",
};
