// Alerts about a VM or an exporter that is no longer there.
import { labelled, promql } from "../promql.js";
import type { Alert } from "./alert.js";

/** The start time of each VM that is not known to be dead. */
const alive = "(vmpulse_vm_start_time_seconds unless vmpulse_vm_up == 0)";

/** Adds the label `program`, which is the VM's name without the version that a jar may have. */
function withProgram(query: string): string {
  return labelled(query, "program", "$1", "vm", "(.+?)(?:[-_](?:v?[0-9]|[0-9a-f]{7}).*)?");
}

// When each VM that has ended was last seen. One that ran for under half an hour is taken for a tool.
const ended = promql`
  max_over_time((0 * (time() - ${alive} > 1800) + time())[12h:5m])
  unless ${alive}`;

// Of several releases that have ended in turn, only the last is reported.
const lastEnded = promql`
  topk without (vm, pid, container_id) (
    1,
    ${withProgram(ended)}
  )`;

// A successor may start well before the VM that it replaces has ended.
const withoutSuccessor = promql`
  ${lastEnded}
  unless (
    ${lastEnded}
    < ignoring (vm, pid, container_id) group_left () 3600 + max without (vm, pid, container_id) (
      ${withProgram(alive)}
    )
  )`;

// An exporter on a node also sees containers move to other nodes, and services scale down.
const runsInContainers = promql`
  (
    ${withProgram('last_over_time(vmpulse_vm_start_time_seconds{container_id!=""}[12h])')}
    and on (cluster, namespace, job, program)
    ${withProgram(alive)}
  )`;

export const vmDown: Alert = {
  name: "VmpulseVmDown",
  severity: "critical",
  // The exporter of a pod that was replaced is gone too.
  query: promql`
    count without (pid, container_id, program) (
      ${withoutSuccessor}
      unless ${runsInContainers}
      and on (job, instance, pod) up == 1
    )
    or 0 * count without (pid, container_id) (${alive})`,
  unit: "VMs that have ended without a successor",
  above: 0,
  for: "5m",
  summary: "{vm} has ended, and nothing has taken its place.",
};

export const exporterDown: Alert = {
  name: "VmpulseExporterDown",
  severity: "critical",
  // An exporter that has never answered can be known only by its job's name.
  query: promql`
    1 - (
      up{job=~".*vmpulse.*"}
      or up and on (job, instance) last_over_time(vmpulse_exporter_build_info[24h])
    )`,
  unit: "1 while it is down",
  above: 0,
  for: "5m",
  summary: "Prometheus cannot scrape the exporter at {instance}, so its VMs are not monitored.",
};
