// The methods that are to blame when memory, threads or class loaders grow.
import { lowestSince, promql, sumWithout } from "../promql.js";
import type { Scope } from "./alert.js";
import { culpritLabels, firstKnown, largest, named, shownAs } from "./culprits.js";

const labels = "class, site, caller, pool";

function growth(gauge: string, span: string): string {
  return `${gauge} - ${lowestSince(gauge, span)}`;
}

/**
 * Returns the series that has grown most, if that growth is over the VM's value of `least`. The last
 * half hour comes first, because a longer time may include what a start-up allocated.
 */
function fastest(gauge: string, wording: string, least: string): string {
  const within = (span: string) => promql`
    ${largest(growth(gauge, span), wording, labels)}
    > ignoring (${culpritLabels}) group_left () ${least}`;
  return firstKnown(within("30m"), within("6h"));
}

/**
 * Blames growth that is a tenth of the whole family, and otherwise a series that is a third of it.
 * `verb` says what the method does, as in "allocated in".
 */
function culprit(family: string, verb: string, scope: Scope, matcher = named): string {
  const gauge = scope.ofVm(family, matcher);
  const whole = sumWithout(labels, scope.ofVm(family));
  return firstKnown(
    fastest(gauge, `What grows most is ${verb}`, `${whole} / 10`),
    promql`
      ${largest(gauge, `The largest part is ${verb}`, labels)}
      > ignoring (${culpritLabels}) group_left () ${whole} / 3`,
  );
}

export function heapCulprit(scope: Scope): string {
  return shownAs("detail", "class", culprit("vmpulse_estimated_live_bytes", "allocated in", scope));
}

export function directCulprit(scope: Scope): string {
  return culprit("vmpulse_estimated_direct_bytes", "allocated in", scope);
}

export function loaderCulprit(scope: Scope): string {
  return culprit("vmpulse_site_class_loaders", "loaded in", scope);
}

export function threadCulprit(scope: Scope): string {
  const pool = culprit("vmpulse_thread_pool_threads", "the pool", scope, 'pool!="__overflow__"');
  return firstKnown(
    culprit("vmpulse_site_threads", "started in", scope),
    shownAs("site", "pool", pool),
  );
}

/** Blames direct memory, if it explains a third of the process's growth in the last half hour. */
export function offHeapCulprit(scope: Scope): string {
  const direct = scope.ofVm("vmpulse_estimated_direct_bytes", named);
  const process = scope.ofVm("vmpulse_process_anonymous_memory_bytes");
  return promql`
    ${largest(growth(direct, "30m"), "Direct memory grows in")}
    > ignoring (${culpritLabels}) group_left () (${process} - min_over_time(${process}[30m])) / 3`;
}

/** Blames the heap or direct memory, if its growth is a twentieth of the container's limit. */
export function containerCulprit(scope: Scope): string {
  const least = `${scope.ofVm("vmpulse_container_memory_limit_bytes")} / 20`;
  const heap = scope.ofVm("vmpulse_estimated_live_bytes", named);
  return firstKnown(
    fastest(scope.ofVm("vmpulse_estimated_direct_bytes", named), "Direct memory grows in", least),
    shownAs("detail", "class", fastest(heap, "The heap grows in", least)),
  );
}
