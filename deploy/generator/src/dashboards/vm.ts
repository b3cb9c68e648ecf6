import { page } from "./page.js";
import { figure } from "./panels.js";
import { gauge, gcPauseShare, sum } from "./queries.js";
import { programRows } from "./vm_program.js";
import { runtimeRows } from "./vm_runtime.js";

const start = gauge("vmpulse_vm_start_time_seconds");

export const vmDashboard = page({
  uid: "vmpulse-vm",
  title: "vmpulse: VM",
  description: "One VM. A panel is empty where the VM does not supply its numbers.",
  showsAll: false,
  rows: {
    Overview: [
      figure(
        "Processes",
        "short",
        "Living VMs in the selection. Panels add them up.",
        `count(${start})`,
      ),
      figure("Uptime", "s", "Of the youngest of them.", `time() - max(${start})`),
      figure(
        "Time in GC pauses",
        "percentunit",
        "The share of time that the collector stops the program.",
        sum(gcPauseShare()),
      ),
      figure(
        "Deadlocked threads",
        "short",
        "As of the agent's last search.",
        sum(gauge("jvm_threads_deadlocked")),
      ),
    ],
    ...programRows,
    ...runtimeRows,
  },
});
