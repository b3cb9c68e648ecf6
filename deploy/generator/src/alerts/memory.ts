import { afterWarmUp, firstOf, living, promql } from "../promql.js";
import type { Alert } from "./alert.js";

function pools(family: string, names: string): string {
  return `jvm_memory_pool_${family}_bytes{vm!="", pool=~"${names}"}`;
}

function lowest(family: string, names: string): string {
  return `min_over_time(${pools(family, names)}[10m])`;
}

const collectedWhenFull = "PS Old Gen|Tenured Gen";
const collectedConcurrently = "CMS Old Gen|ZHeap|ZGC Old Generation|Shenandoah( Old Gen)?";

// The bytes that the collector cannot free. Plain use would not do, because an old generation may
// be full of garbage for hours.
const liveBytes = firstOf(
  // G1 collects long before the pool is full, and its figure for use after a collection can be days
  // old.
  lowest("used", "G1 Old Gen"),
  lowest("collection_used", `${collectedWhenFull}|${collectedConcurrently}`),
  // Without the agent there is only current use, which is meaningful only if the window includes a
  // full collection.
  promql`
    ${lowest("used", collectedWhenFull)}
    * ignoring (pool, kind) group_left ()
      (increase(vmpulse_gc_collections_total{kind="major"}[10m]) > bool 0)`,
);

export const heapFilling: Alert = {
  name: "VmpulseHeapFilling",
  severity: "critical",
  query: living(
    promql`
      (
        ${liveBytes}
      )
      / (last_over_time(jvm_memory_pool_max_bytes{vm!=""}[5m]) > 0)`,
    "pool",
  ),
  above: 0.9,
  for: "5m",
  summary: "{pool} of {vm} stays {value|humanizePercentage} full.",
};

// A lower bound on the memory outside the heap, since not all of a committed heap is resident.
// ZGC's heap is not anonymous memory, so it is not subtracted.
const outsideHeap = promql`
  clamp_min(
    vmpulse_process_anonymous_memory_bytes - sum without (pool) (
      ${pools("committed", ".*(Eden Space|Survivor Space|Old Gen)|Tenured Gen|Shenandoah.*")}
      or 0 * ${pools("committed", "ZHeap|ZGC .*")}
    ),
    0
  )`;

// Heap pages become resident when they are first used, which must not count as growth outside the
// heap.
const oldGeneration = pools("used", ".*Old Gen|Tenured Gen|Shenandoah");
const newlyUsedHeap = promql`
  sum without (pool) (
    clamp_min(
      max_over_time(${oldGeneration}[1h]) - max_over_time(${oldGeneration}[6h] offset 1h),
      0
    )
    or 0 * vmpulse_process_anonymous_memory_bytes
  )`;

// The lowest hourly growth in the last four hours, in bytes.
const steadyGrowth = promql`
  min_over_time(
    (
      3600 * deriv(
        ${outsideHeap}[1h:2m]
      )
      - ${newlyUsedHeap}
    )[3h:5m]
  )`;

export const offHeapGrowth: Alert = {
  name: "VmpulseOffHeapGrowth",
  severity: "warning",
  query: living(afterWarmUp(steadyGrowth, "5h")),
  above: 32 * 1024 * 1024,
  for: "15m",
  summary: "Outside its heap, {vm} grows by at least {value|humanize1024}B an hour.",
};
