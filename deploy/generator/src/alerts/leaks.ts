// Alerts about something in the program that keeps growing, long before it runs out.
import { firstOf, living, orZero, promql } from "../promql.js";
import type { Alert } from "./alert.js";
import { forEach } from "./culprits.js";
import { directCulprit, heapCulprit, loaderCulprit, threadCulprit } from "./leak_culprits.js";
import { oldGenerations, pools } from "./memory.js";

/** Returns an amount as it was some minutes ago. */
type Level = (minutesAgo: number) => string;

/** The lowest value in five minutes, which leaves out bursts and bridges failed scrapes. */
function floor(gauge: string, minutesAgo: number): string {
  return `min_over_time(${gauge}[5m]${minutesAgo ? ` offset ${minutesAgo}m` : ""})`;
}

/**
 * Matches an amount that rose by `least` in each of three periods in a row. One or two rises may be
 * a cache or a pool that filled. The periods are of 5 minutes, 1 hour or 8 hours, so that slow leaks
 * match too. `confirmed` can add a condition on the same three periods.
 */
function keepsRising(level: Level, least: string, confirmed?: (minutes: number) => string): string {
  const rises = (period: number) =>
    [0, 1, 2]
      .map((i) => `${level(i * period)} > ${level((i + 1) * period)} + ${least}`)
      .concat(confirmed ? [confirmed(3 * period)] : [])
      .join("\nand ");
  return promql`
    (
      ${firstOf(...[5, 60, 480].map(rises))}
    )`;
}

/**
 * Matches an amount that is no higher than the VM has had before, as with a daily peak, or garbage
 * that piles up until a collection. A predecessor with the same labels does not count.
 */
function seenBefore(gauge: string): string {
  return promql`
    (
      sum without (site, caller, pool) (${gauge})
        <= sum without (site, caller, pool) (max_over_time(${gauge}[24h] offset 4h))
      unless changes(vmpulse_vm_start_time_seconds[28h]) > 0
    )`;
}

const heapLimit = 'sum without (area) (jvm_memory_max_bytes{vm!="", area="heap"} > 0)';
const liveHeap: Level = (ago) =>
  `sum without (class, site, caller) (${floor("vmpulse_estimated_live_bytes", ago)})`;
const oldGeneration: Level = (ago) =>
  `sum without (pool) (${floor(pools("used", oldGenerations), ago)})`;

// The live heap is an estimate, which can rise by chance. So the old generation must agree.
const oldGenerationGrew = (minutes: number) =>
  `${oldGeneration(0)} > ${oldGeneration(minutes)} + 0.03 * ${heapLimit}`;

export const heapLeak: Alert = {
  name: "VmpulseHeapLeak",
  severity: "warning",
  query: orZero(promql`
    ${keepsRising(liveHeap, `0.01 * ${heapLimit}`, oldGenerationGrew)}
    / ${heapLimit}`),
  unit: "The share of the heap that the growing objects fill",
  above: 0.4,
  for: "5m",
  summary: "Live objects keep growing in {vm}, and fill {value|humanizePercentage} of its heap.",
  culprits: heapCulprit,
};

function directGrowth(gauge: string): string {
  const level: Level = (ago) => `sum without (site, caller, pool) (${floor(gauge, ago)})`;
  return promql`
    ${keepsRising(level, "8 * 2^20")}
    unless ${seenBefore(gauge)}`;
}

export const directMemoryLeak: Alert = {
  name: "VmpulseDirectMemoryLeak",
  severity: "warning",
  // The buffer pool is for an agent that has no estimates. It lacks what Unsafe and FFM allocate.
  query: orZero(
    firstOf(
      directGrowth("vmpulse_estimated_direct_bytes"),
      directGrowth('jvm_buffer_pool_used_bytes{vm!="", pool="direct"}'),
    ),
  ),
  unit: "Bytes of direct memory, while they keep rising",
  above: 128 * 1024 * 1024,
  for: "5m",
  summary: "Direct memory keeps growing in {vm}, and has reached {value|humanize1024}B.",
  culprits: directCulprit,
};

const threads = "vmpulse_process_threads";

export const threadLeak: Alert = {
  name: "VmpulseThreadLeak",
  severity: "warning",
  query: orZero(promql`
    ${keepsRising((ago) => floor(threads, ago), "20")}
    unless ${seenBefore(threads)}`),
  unit: "Threads, while they keep rising",
  // This is more than the pools of an ordinary server have when they are full.
  above: 500,
  for: "5m",
  summary: "{vm} keeps gaining threads, and has {value|humanize}.",
  culprits: threadCulprit,
};

// Up to JDK 17, reflection makes a loader for each method that is called often.
const ofProgram = 'class!~".*[.]DelegatingClassLoader"';

export const classLoaderLeak: Alert = {
  name: "VmpulseClassLoaderLeak",
  severity: "warning",
  query: living(
    firstOf(
      keepsRising((ago) => floor(`vmpulse_class_loaders{${ofProgram}}`, ago), "10"),
      "0 * vmpulse_vm_up",
    ),
    "class",
  ),
  unit: "Loaders of one class, while they keep rising",
  above: 100,
  for: "5m",
  summary: "{vm} keeps gaining class loaders, and has {value|humanize} of the class {class}.",
  label: "class",
  culprits: (scope) => forEach(scope.ofVm("vmpulse_class_loaders"), loaderCulprit(scope)),
};
