import { orZero, promql } from "../promql.js";
import { type Alert, everyVm, type Scope } from "./alert.js";
import { firstKnown, largest, named, shownAs } from "./culprits.js";
import { beyondUsual, type Habit, hasNoUsualRate } from "./usual.js";

// Some threads poll without a pause by design, and some services compute all day.
const busyTime: Habit = {
  counter: "vmpulse_estimated_busy_seconds_total",
  labels: "pool, site, caller",
  probe: "busy_threads",
  window: "5m",
  warmUp: "5m",
  yesterday: "peak",
};

const busy = (scope: Scope) => `rate(${scope.ofVm(busyTime.counter, named)}[${busyTime.window}])`;
const unusuallyBusy = (scope: Scope) => beyondUsual(busy(scope), busyTime, scope);

function busiest(query: string): string {
  return shownAs("detail", "pool", largest(query, "The busiest method is", busyTime.labels));
}

export const threadSpinning: Alert = {
  name: "VmpulseThreadSpinning",
  severity: "warning",
  // Load spreads over many methods, and a loop that does not end stays in one.
  query: orZero(promql`
    max without (${busyTime.labels}) (
      ${unusuallyBusy(everyVm)}
    )
    unless ${hasNoUsualRate(busyTime)}`),
  unit: "Cores that one method uses, beyond three times the usual number",
  above: 0.5,
  for: "10m",
  summary: "One method keeps at least {value|humanizePercentage} of a core busy in {vm}.",
  culprits: (scope) => busiest(unusuallyBusy(scope)),
};

export const throttled: Alert = {
  name: "VmpulseContainerThrottled",
  severity: "warning",
  query: orZero("rate(vmpulse_container_cpu_throttled_seconds_total[5m])"),
  unit: "Seconds held back in a second",
  above: 0.25,
  // This is long enough to leave out the compiling that follows a start.
  for: "10m",
  summary: 'The CPU limit holds {vm} back for {value|printf "%.2f"} seconds in every second.',
  culprits(scope) {
    const pools = `rate(${scope.ofVm("vmpulse_thread_pool_cpu_seconds_total")}[5m]) > 0`;
    return firstKnown(
      busiest(`${busy(scope)} > 0.1`),
      shownAs("site", "pool", largest(pools, "The busiest pool of threads is", "pool")),
    );
  },
};
