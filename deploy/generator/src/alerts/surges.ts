import { afterWarmUp, firstOf, living, promql, service } from "../promql.js";
import type { Alert } from "./alert.js";

const window = "10m";
const peers = `${service}, class`;
const usualFactor = 3;

/**
 * Like rate(), but includes the first events of a new series, which rate() cannot see. The whole
 * value of a new series counts only if the VM was already being scraped when the window began.
 * After an outage or an attach, a series that looks new may hold weeks of events.
 */
function rateFromZero(counter: string): string {
  return promql`
    (
      (${counter} unless ${counter} offset ${window})
      and ignoring (class) (
        ${counter} offset ${window}
        or vmpulse_agent_last_poll_timestamp_seconds offset ${window}
      )
    )
    / ignoring (class) group_left ()
      (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset ${window}))
    or rate(${counter}[${window}])`;
}

/**
 * Returns the rate per class, minus a multiple of the usual rate. The usual rate is the peak of the
 * service's busiest VM around this time yesterday, or 0 if there is none.
 */
function surge(counter: string): string {
  return promql`
    (
      ${rateFromZero(counter)}
    )
    - on (${peers}) group_left ()
    ${usualFactor} * max by (${peers}) (
      max_over_time(rate(${counter}[${window}])[2h:5m] offset 23h)
      or 0 * count_over_time(${counter}[${window}])
    )`;
}

/**
 * Ignores a VM's start-up, which is full of contention, revocations and exceptions. `warmUp` must
 * be at least as long as the window.
 */
function surgeAfter(warmUp: string, ...counters: string[]): string {
  return living(afterWarmUp(firstOf(...counters.map(surge)), warmUp, "class"), "class");
}

const blockedSeconds = [
  "vmpulse_monitor_contended_seconds_total",
  "vmpulse_lock_park_seconds_total",
];
const blockedLately = blockedSeconds.map((counter) => `rate(${counter}[2m])`);

export const contentionSurge: Alert = {
  name: "VmpulseContentionSurge",
  severity: "warning",
  // The value is seconds blocked per second, which is the mean number of blocked threads. The alert
  // ends with the contention, although the window still holds it. That needs a VM that counts time
  // while threads wait, and vmpulse_blocked_threads is the sign of one.
  query: promql`
    (
      ${surgeAfter("10m", ...blockedSeconds)}
    )
    unless (
      (
        ${firstOf(...blockedLately.map((rate) => `${rate} >= 1`), ...blockedLately)}
      ) < 1
      and ignoring (class, site, caller) vmpulse_blocked_threads
    )`,
  above: 2,
  for: "5m",
  summary: "On average, at least {value|humanize} threads of {vm} are blocked on {class}.",
};

export const revocationStorm: Alert = {
  name: "VmpulseRevocationStorm",
  severity: "warning",
  query: surgeAfter("15m", "vmpulse_lock_reservation_revocations_total"),
  // The threshold is low because HotSpot stops biasing a class after about 40 revocations in 25
  // seconds.
  above: 1,
  for: "5m",
  summary: "{vm} revokes at least {value|humanize} lock reservations a second on {class}.",
};

export const exceptionSurge: Alert = {
  name: "VmpulseExceptionSurge",
  severity: "warning",
  query: surgeAfter("15m", "vmpulse_exceptions_thrown_total", "vmpulse_stack_trace_captures_total"),
  above: 10,
  for: "5m",
  summary: "{vm} throws {class} at least {value|humanize} times a second.",
};
