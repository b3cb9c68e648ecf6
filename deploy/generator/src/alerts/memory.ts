// Alerts about memory that is nearly used up, or has run out.
import { firstOf, labelled, living, promql, sumWithout } from "../promql.js";
import type { Alert, Scope } from "./alert.js";
import { forEach } from "./culprits.js";
import { directCulprit, heapCulprit, loaderCulprit, threadCulprit } from "./leak_culprits.js";

export function pools(family: string, names: string): string {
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

/** Gives each of a VM's pools with one of these names the same culprit. */
function inPools(names: string, scope: Scope, culprit: string): string {
  return forEach(scope.ofVm("jvm_memory_pool_max_bytes", `pool=~"${names}"`), culprit);
}

export const oldGenerations = `G1 Old Gen|${collectedWhenFull}|${collectedConcurrently}`;

// Another VM has one figure, which includes garbage. So the window must have a collection, unless
// the VM counts none.
const otherHeap = labelled(
  promql`
    min_over_time(vmpulse_heap_used_bytes[10m])
    / (last_over_time(vmpulse_heap_max_bytes[5m]) > 0)
    unless sum without (kind) (increase(vmpulse_gc_collections_total[10m])) == 0`,
  "pool",
  "heap",
);

export const heapFilling: Alert = {
  name: "VmpulseHeapFilling",
  severity: "critical",
  query: living(
    promql`
      (
        ${liveBytes}
      )
      / (last_over_time(jvm_memory_pool_max_bytes{vm!=""}[5m]) > 0)
      or
      ${otherHeap}`,
    "pool",
  ),
  unit: "The share of the old generation, or of the heap, that stays in use",
  above: 0.9,
  for: "5m",
  summary: "{pool} of {vm} stays {value|humanizePercentage} full.",
  label: "pool",
  culprits: (scope) => inPools(oldGenerations, scope, heapCulprit(scope)),
};

const metaspace = "Metaspace|Compressed Class Space";
const metaspaceLimit = `(last_over_time(${pools("max", metaspace)}[5m]) > 0)`;

export const metaspaceFilling: Alert = {
  name: "VmpulseMetaspaceFilling",
  severity: "critical",
  // The limit applies to committed memory, part of which is wasted. Before JDK 16, that memory can
  // stay committed after its classes are unloaded, so half of the limit must also be in use.
  query: living(
    promql`
      ${lowest("committed", metaspace)}
      / ${metaspaceLimit}
      * (${lowest("used", metaspace)} > bool ${metaspaceLimit} / 2)
      or 0 * ${pools("used", metaspace)}`,
    "pool",
  ),
  unit: "The share of the limit that stays in use",
  above: 0.9,
  for: "5m",
  summary: "{pool} of {vm} stays {value|humanizePercentage} full.",
  label: "pool",
  culprits: (scope) => inPools(metaspace, scope, loaderCulprit(scope)),
};

const errors = "vmpulse_out_of_memory_errors_total";
const start = "vmpulse_vm_start_time_seconds";
const culpritOfKind = {
  heap: heapCulprit,
  metaspace: loaderCulprit,
  direct: directCulprit,
  threads: threadCulprit,
};

export const outOfMemory: Alert = {
  name: "VmpulseOutOfMemory",
  severity: "critical",
  // The first query finds errors that came before a series' first sample, unless the VM is old and
  // has only now come into view. Dead VMs count too, since the error may have ended them.
  query: sumWithout(
    "",
    promql`
      (${errors} > 0 unless ${errors} offset 10m)
      and ignoring (kind) (time() - ${start} < 600 or ${start} offset 10m)
      or increase(${errors}[10m])`,
  ),
  unit: "Errors in ten minutes",
  above: 0,
  for: "0m",
  summary: "{vm} has run out of memory, of the kind {kind}.",
  label: "kind",
  culprits: (scope) =>
    firstOf(
      ...Object.entries(culpritOfKind).map(([kind, culprit]) =>
        labelled(culprit(scope), "kind", kind),
      ),
    ),
};
