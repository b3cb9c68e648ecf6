import { firstOf, living, promql } from "../promql.js";
import type { Alert } from "./alert.js";
import { worded } from "./culprits.js";

export const crashed: Alert = {
  name: "VmpulseVmCrashed",
  severity: "critical",
  // In a container, a restarted VM has the same labels as the dead one, and may replace it before
  // the next scrape. The first query covers that case.
  query: firstOf(
    "1 - min_over_time(vmpulse_vm_predecessor_clean_exit[10m]) > 0",
    "1 - min_over_time(vmpulse_vm_clean_exit[10m])",
    "0 * vmpulse_vm_up",
  ),
  unit: "1 after a crash",
  above: 0,
  for: "0m",
  summary: "{vm} crashed or was killed.",
};

const lastPoll = "vmpulse_agent_last_poll_timestamp_seconds";

export const hung: Alert = {
  name: "VmpulseVmHung",
  severity: "critical",
  // The last factor keeps a VM from looking hung only because its clock is behind.
  query: living(promql`
    (timestamp(${lastPoll}) - ${lastPoll})
    / vmpulse_agent_poll_interval_seconds
    * (changes(${lastPoll}[2m]) == bool 0)`),
  unit: "Missed polls",
  above: 6,
  for: "1m",
  summary: "{vm} is alive, but its agent has missed {value|humanize} polls.",
};

// Outside a container, each restart has new labels, but so does each run of a command-line tool. A
// short-lived VM therefore counts as a restart only if it crashed, or if it follows a VM of the
// same name that ran for hours.
const shortLife = promql`
  min_over_time(vmpulse_vm_up[30m]) == 0
  and time() - last_over_time(vmpulse_vm_start_time_seconds[30m]) < 1800`;
const endedService = promql`
  max_over_time((vmpulse_vm_up == 1 and vmpulse_vm_up offset 6h == 1)[24h:30m])
  unless vmpulse_vm_up == 1`;

export const restarting: Alert = {
  name: "VmpulseVmRestarting",
  severity: "warning",
  query: promql`
    max without (pid, container_id) (
      changes(vmpulse_vm_start_time_seconds[30m])
      or
      count without (pid, container_id) (
        ${shortLife}
        and min_over_time(vmpulse_vm_clean_exit[30m]) == 0
        or
        ${shortLife}
        and ignoring (pid, container_id) (
          ${endedService}
        )
      )
    )`,
  unit: "Restarts in half an hour",
  above: 2,
  for: "0m",
  summary: "{vm} has restarted {value|humanize} times in half an hour.",
};

export const deadlock: Alert = {
  name: "VmpulseDeadlock",
  severity: "critical",
  // The sum drops the metric's name, with which Grafana would not match the culprits to the alert.
  query: living('sum without () (last_over_time(jvm_threads_deadlocked{vm!=""}[2m]))'),
  unit: "Deadlocked threads",
  above: 0,
  // This is longer than the time between two searches, because one search can catch a cycle of
  // timed locks that then resolves itself. It is also longer than the query's window, or a single
  // sample from a pod that was then deleted would raise the alert.
  for: "3m",
  summary: "{value|humanize} [thread|threads] of {vm} [is|are] deadlocked.",
  culprits: (scope) =>
    worded(
      promql`
        topk without (site, caller) (
          4,
          sum without (class) (last_over_time(${scope.ofVm("vmpulse_deadlocked_threads")}[2m]) > 0)
        )`,
      "The cycle passes through",
    ),
};
