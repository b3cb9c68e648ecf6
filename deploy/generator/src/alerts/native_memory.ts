// Alerts about a process that grows outside its heap, whatever allocates the memory.
import { afterWarmUp, living, promql } from "../promql.js";
import type { Alert } from "./alert.js";
import { offHeapCulprit } from "./leak_culprits.js";
import { pools } from "./memory.js";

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
  unit: "Bytes of growth in an hour",
  above: 32 * 1024 * 1024,
  for: "15m",
  summary: "Outside its heap, {vm} grows by at least {value|humanize1024}B an hour.",
  culprits: offHeapCulprit,
};

const anonymous = "vmpulse_process_anonymous_memory_bytes";
const everyPool = 'jvm_memory_pool_used_bytes{vm!=""}';

// The lowest growth in ten minutes over the last half hour, in bytes an hour. A young JVM is still
// touching its heap and loading code, so each new peak of a pool is subtracted.
const fastGrowth = promql`
  6 * min_over_time(
    (
      min_over_time(${anonymous}[10m]) - min_over_time(${anonymous}[10m] offset 10m)
      - sum without (pool) (
        clamp_min(max_over_time(${everyPool}[10m]) - max_over_time(${everyPool}[30m] offset 10m), 0)
      )
    )[20m:5m]
  )`;

export const nativeMemoryLeak: Alert = {
  name: "VmpulseNativeMemoryLeak",
  severity: "warning",
  // The peaks of a predecessor with the same labels would hide those of this VM.
  query: living(promql`
    ${afterWarmUp(fastGrowth, "40m")}
    * (changes(vmpulse_vm_start_time_seconds[1h]) == bool 0)`),
  unit: "Bytes of growth in an hour",
  above: 128 * 1024 * 1024,
  for: "5m",
  summary: "Outside its memory pools, {vm} grows by at least {value|humanize1024}B an hour.",
  culprits: offHeapCulprit,
};
