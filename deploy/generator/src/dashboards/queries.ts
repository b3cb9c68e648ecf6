// PromQL for the VMs that a dashboard's variables select.
import { lowestSince } from "../promql.js";

export const targets = 'job=~"$job", instance=~"$instance"';

// Grafana escapes a name for a regular expression, but leaves its quotes as they are. Within
// backquotes, PromQL takes both kinds literally.
const selectedVms = "vm=~`${vm:regex}`";

/**
 * Selects a family. Other exporters use some of the jvm_* names too, so those must have a vm label.
 */
export function series(family: string, ...matchers: string[]): string {
  const ours = family.startsWith("jvm_") ? ['vm!=""'] : [];
  return `${family}{${[targets, selectedVms, ...ours, ...matchers].join(", ")}}`;
}

/**
 * Selects a gauge of live VMs only. A dead VM's last values are served for a while, and must not be
 * added to those of its successor.
 */
export function gauge(family: string, ...matchers: string[]): string {
  const dead = `${series("vmpulse_vm_up")} == 0`;
  return `(${series(family, ...matchers)} unless on (job, instance, vm, pid, container_id) ${dead})`;
}

export function rate(family: string, ...matchers: string[]): string {
  return `rate(${series(family, ...matchers)}[$__rate_interval])`;
}

/**
 * How far a gauge is above its lowest value in the dashboard's range of time. That ranks what leaks
 * above what is merely large.
 */
export function growth(family: string): string {
  return `(${gauge(family)} - ${lowestSince(series(family), "$__range")})`;
}

/** The share of time in GC pauses. It uses the agent's histogram where there is no hsperfdata. */
export function gcPauseShare(): string {
  const agents = rate("vmpulse_gc_pause_duration_seconds_sum");
  return `(${rate("vmpulse_gc_pause_seconds_total")} or ignoring (kind) ${agents})`;
}

/** The rate of throws if the VM counts them, and otherwise of captured stack traces. */
export function exceptionRate(): string {
  const traces = rate("vmpulse_stack_trace_captures_total");
  return `(${rate("vmpulse_exceptions_thrown_total")} or ${traces})`;
}

export function sum(query: string, labels = ""): string {
  return labels ? `sum by (${labels}) (${query})` : `sum(${query})`;
}

export function top(query: string, labels: string): string {
  return `topk(10, ${sum(query, labels)})`;
}

/** Adds the label `place`, which reads "caller → site", or is the site if there is no caller. */
export function byPlace(query: string): string {
  const joined = `label_join(${query}, "place", " → ", "caller", "site")`;
  return `label_replace(${joined}, "place", "$1", "place", " → (.*)")`;
}

export function topPlaces(query: string, labels = ""): string {
  return top(byPlace(query), labels ? `place, ${labels}` : "place");
}

export function quantile(share: number, histogram: string): string {
  return `histogram_quantile(${share}, ${sum(rate(`${histogram}_bucket`), "le")})`;
}
