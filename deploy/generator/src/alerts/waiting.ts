// Alerts about threads that wait. Each is one alert for a VM, whose text names the culprit.
import { orZero, promql } from "../promql.js";
import { type Alert, everyVm, type Scope } from "./alert.js";
import { largest, named, placeLabels, total } from "./culprits.js";
import { beyondUsual, type Habit, hasNoUsualRate } from "./usual.js";

/** From this many threads on, a queue is not an ordinary moment of contention. */
const many = 5;

/** Selects a gauge in a way that bridges one failed scrape. */
function latest(gauge: string): string {
  return `last_over_time(${gauge}[2m])`;
}

/**
 * Returns the mean number of waiting threads between the last two scrapes of a counter of seconds.
 * A series with one sample began since the previous scrape, which is at most a minute ago, unless
 * the VM was not being scraped then.
 */
function waiters(counter: string, scope: Scope, ...matchers: string[]): string {
  const series = scope.ofVm(counter, ...matchers);
  return promql`
    irate(${series}[3m])
    or (${series} / 60 and ignoring (${placeLabels}) ${scope.ofVm("vmpulse_vm_up")} offset 1m)`;
}

const blocked = (scope: Scope) => latest(scope.ofVm("vmpulse_blocked_threads"));
const holders = (scope: Scope) => waiters("vmpulse_lock_holder_seconds_total", scope, named);

export const threadsBlocked: Alert = {
  name: "VmpulseThreadsBlocked",
  severity: "warning",
  // A few threads are enough where their number does not keep falling, as it does at a lock that is
  // merely busy. The counter confirms that threads were blocked between the scrapes too.
  query: orZero(promql`
    ${total(blocked(everyVm))}
    and (
      ${total(blocked(everyVm))} >= ${many}
      or
      ${total(`${blocked(everyVm)} > 0 unless resets(vmpulse_blocked_threads[30m]) > 1`)}
    )
    unless
    ${total(waiters("vmpulse_contention_site_seconds_total", everyVm))} < 0.75`),
  unit: "Blocked threads. Fewer than 5 count as 0 while their number keeps falling.",
  above: 0,
  for: "1m",
  isUrgent: true,
  summary: "{value|humanize} [thread|threads] of {vm} [is|are] blocked on monitors or locks.",
  // Every service has some holders. They are blamed only if they explain much of the waiting, since
  // the holder of the lock that matters may be unknown.
  culprits: (scope) => promql`
    ${largest(holders(scope), "The lock is held by")}
    and ignoring (${placeLabels}, wording)
    ${total(holders(scope))}
    >
    ${total(blocked(scope))} / 3
    or ignoring (${placeLabels}, wording)
    ${largest(`${blocked(scope)} > 0`, "The holder is not known. Most wait in")}`,
};

// Some services always wait for futures. The usual number is a median, so that yesterday's incident
// does not hide today's.
const resourceWaits: Habit = {
  counter: "vmpulse_resource_wait_seconds_total",
  labels: "site, caller",
  probe: "resource_waits",
  window: "3m",
  warmUp: "5m",
  yesterday: "median",
};

function unusualResourceWaiters(scope: Scope): string {
  return promql`
    ${beyondUsual(waiters(resourceWaits.counter, scope), resourceWaits, scope)}
    > 0`;
}

export const poolExhausted: Alert = {
  name: "VmpulsePoolExhausted",
  severity: "warning",
  query: orZero(promql`
    ${total(unusualResourceWaiters(everyVm))}
    unless ${hasNoUsualRate(resourceWaits)}`),
  unit: "Waiting threads, beyond three times the usual number",
  above: 2,
  for: "1m",
  isUrgent: true,
  summary: "At least {value|humanize} threads of {vm} wait for a pool or another resource.",
  culprits: (scope) => largest(unusualResourceWaiters(scope), "Most wait in"),
};

const pinned = (scope: Scope) => waiters("vmpulse_virtual_thread_pinned_seconds_total", scope);

export const carriersPinned: Alert = {
  name: "VmpulseCarriersPinned",
  severity: "warning",
  // If more cores are at work than carriers are pinned, it is the load that makes the queue.
  query: orZero(promql`
    ${total(pinned(everyVm))}
    and ignoring (state) ${latest('vmpulse_virtual_threads{state="queued"}')} >= ${many}
    unless
    ${total(pinned(everyVm))} < irate(vmpulse_process_cpu_seconds_total[3m])`),
  unit: "Pinned carrier threads, while 5 or more virtual threads are queued",
  // This is less than 1, because a small container has a single carrier.
  above: 0.75,
  for: "1m",
  isUrgent: true,
  summary:
    "Virtual threads of {vm} cannot run, because {value|humanize} carrier [thread is|threads are] pinned.",
  culprits: (scope) => largest(pinned(scope), "Most are pinned in"),
};
