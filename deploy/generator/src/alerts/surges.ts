import { afterWarmUp, firstOf, living, promql, sumWithout } from "../promql.js";
import type { Alert } from "./alert.js";
import { largest } from "./culprits.js";
import { beyondUsual, type Habit } from "./usual.js";

const window = "10m";

/**
 * Like rate(), but includes the first events of a new series, which rate() cannot see. The whole
 * value of a new series counts only if the VM was already being scraped when the window began.
 * After an outage or an attach, a series that looks new may hold weeks of events.
 */
function rateFromZero(counter: string, labels: string): string {
  return promql`
    (
      (${counter} unless ${counter} offset ${window})
      and ignoring (${labels}) (
        ${counter} offset ${window}
        or vmpulse_agent_last_poll_timestamp_seconds offset ${window}
      )
    )
    / ignoring (${labels}) group_left ()
      (timestamp(vmpulse_vm_up) - timestamp(vmpulse_vm_up offset ${window}))
    or rate(${counter}[${window}])`;
}

/**
 * Returns the rate per class, minus a multiple of the usual rate. It ignores a VM's start-up, which
 * is full of contention, revocations and exceptions. `warmUp` must be at least as long as the
 * window. `summed` lists the counter's labels other than the class.
 */
function surge(counter: string, warmUp: string, summed?: string): string {
  const habit: Habit = { counter, labels: "class", summed, window, warmUp, yesterday: "peak" };
  const rate = summed
    ? sumWithout(summed, rateFromZero(counter, `class, ${summed}`))
    : rateFromZero(counter, "class");
  return living(afterWarmUp(beyondUsual(rate, habit), warmUp, "class"), "class");
}

function firstSurge(counters: string[], warmUp: string): string {
  return firstOf(...counters.map((counter) => surge(counter, warmUp)));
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
      ${firstSurge(blockedSeconds, "10m")}
    )
    unless (
      (
        ${firstOf(...blockedLately.map((rate) => `${rate} >= 1`), ...blockedLately)}
      ) < 1
      and ignoring (class, site, caller) vmpulse_blocked_threads
    )`,
  unit: "Blocked threads, beyond three times the usual number",
  above: 2,
  for: "5m",
  summary: "On average, at least {value|humanize} threads of {vm} are blocked on {class}.",
  label: "class",
  culprits: (scope) =>
    largest(
      `avg_over_time(${scope.ofVm("vmpulse_blocked_threads")}[2m]) > 0`,
      "Most wait in",
      "site, caller",
    ),
};

export const revocationStorm: Alert = {
  name: "VmpulseRevocationStorm",
  severity: "warning",
  query: surge("vmpulse_lock_reservation_revocations_total", "15m"),
  unit: "Revocations a second, beyond three times the usual rate",
  // The threshold is low because HotSpot stops biasing a class after about 40 revocations in 25
  // seconds.
  above: 1,
  for: "5m",
  summary:
    "{vm} revokes at least {value|humanize} lock [reservation|reservations] a second on {class}.",
};

const bySite = "vmpulse_estimated_exceptions_total";
const ofProgram = 'scope!="runtime"';
const exactCounts = ["vmpulse_exceptions_thrown_total", "vmpulse_stack_trace_captures_total"];

export const exceptionSurge: Alert = {
  name: "VmpulseExceptionSurge",
  severity: "warning",
  // The exact counts include what the runtime catches itself. For a class of which it catches any,
  // the estimates are used instead.
  query: promql`
    (
      ${firstSurge(exactCounts, "15m")}
    )
    unless ignoring (site, caller, scope) ${bySite}{scope="runtime"}
    or
    ${surge(`${bySite}{${ofProgram}}`, "15m", "site, caller, scope")}`,
  unit: "Exceptions a second, beyond three times the usual rate",
  above: 10,
  for: "5m",
  summary: "{vm} throws {class} at least {value|humanize} times a second.",
  label: "class",
  // Most of what a place threw an hour ago is subtracted, so that a steady source is blamed last.
  culprits(scope) {
    const rate = (offset: string) => `rate(${scope.ofVm(bySite, ofProgram)}[${window}]${offset})`;
    const risen = `${rate("")} - 0.9 * (${rate(" offset 1h")} or 0 * ${rate("")}) > 0`;
    return largest(risen, "Most are made in", "site, caller, scope");
  },
};
