// What is usual for a service, so that a steady rate raises no alert.
import { promql, service, sumWithout } from "../promql.js";
import { everyVm, type Scope } from "./alert.js";

/** A counter that may rise steadily in a healthy service. */
export interface Habit {
  counter: string;
  /** Each combination of these labels has its own usual rate. */
  labels: string;
  /** The counter's other labels, which are summed. */
  summed?: string;
  /** The agent's probe, for a counter that has no series in a service that never needs one. */
  probe?: string;
  /** The window of the rates. */
  window: string;
  /** How long a VM takes to settle. */
  warmUp: string;
  /** Which of the rates around this time yesterday is the usual one. */
  yesterday: "peak" | "median";
}

const usualFactor = 3;

/** From this age on, a service has enough history to do without the rate of its warm-up. */
const settled = "90m";

/** Matches the services that were counting this long ago. */
function counted(habit: Habit, ago: string, scope: Scope): string {
  const probe = scope.ofService("vmpulse_agent_probe_enabled", `probe="${habit.probe}"`);
  const counter = `${scope.ofService(habit.counter)} offset ${ago}`;
  return habit.probe ? `(${counter} or ${probe} offset ${ago} == 1)` : counter;
}

/** Matches the VMs that came into view, restarted or were given the agent less than `span` ago. */
function warmingUp(span: string, scope: Scope): string {
  const start = scope.ofService("vmpulse_vm_start_time_seconds");
  const poll = scope.ofService("vmpulse_agent_last_poll_timestamp_seconds");
  return promql`
    (
      ${start} unless ${start} == last_over_time(${start}[10m] offset ${span})
      or ${poll} unless last_over_time(${poll}[10m] offset ${span})
    )`;
}

/**
 * Returns the usual rate of the service's busiest VM, from the oldest history that it has: around
 * this time yesterday, or one to three hours ago, or the end of a VM's warm-up. None of them moves
 * with an incident for about an hour. What was not counted then has the usual rate 0.
 */
function usualRate(habit: Habit, scope: Scope): string {
  const summed = (query: string) => (habit.summed ? sumWithout(habit.summed, query) : query);
  const counter = scope.ofService(habit.counter);
  const rate = summed(`rate(${counter}[${habit.window}])`);
  const yesterday = habit.yesterday === "peak" ? "max_over_time(" : "quantile_over_time(0.5, ";
  return promql`
    max by (${service}, ${habit.labels}) (
      (
        last_over_time(
          (
            ${rate}
            and ignoring (${habit.labels}) ${warmingUp(habit.warmUp, scope)}
          )[${settled}:1m]
        )
        unless on (${service}) ${counted(habit, settled, scope)}
        or quantile_over_time(0.5, ${rate}[2h:10m] offset 1h)
      )
      unless on (${service}) ${counted(habit, "24h", scope)}
      or ${yesterday}${rate}[2h:5m] offset 23h)
      or 0 * ${summed(`count_over_time(${counter}[${habit.window}])`)}
    )`;
}

/** Subtracts a multiple of the usual rate from `rate`, which is the counter's rate now. */
export function beyondUsual(rate: string, habit: Habit, scope = everyVm): string {
  return promql`
    (
      ${rate}
    )
    - on (${service}, ${habit.labels}) group_left ()
    ${usualFactor} * ${usualRate(habit, scope)}`;
}

/** Matches the VMs that are still warming up, in a service that has no history. */
export function hasNoUsualRate(habit: Habit): string {
  return promql`
    (
      ${warmingUp(habit.warmUp, everyVm)}
      unless on (${service}) ${counted(habit, settled, everyVm)}
      unless on (${service}) ${counted(habit, "24h", everyVm)}
    )`;
}
