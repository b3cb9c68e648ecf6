import { page } from "./page.js";
import { figure } from "./panels.js";
import { gauge, gcPauseShare, sum } from "./queries.js";
import { cpuRows } from "./vm_cpu.js";
import { leakRows } from "./vm_leaks.js";
import { programRows } from "./vm_program.js";
import { runtimeRows } from "./vm_runtime.js";
import { waitingRows } from "./vm_waiting.js";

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
        "The number of live VMs that are selected. The panels show their sum.",
        `count(${start})`,
      ),
      figure(
        "Uptime",
        "s",
        "The uptime of the selected VM that started last.",
        `time() - max(${start})`,
      ),
      figure(
        "Time in GC pauses",
        "percentunit",
        "The share of time that the collector stops the program.",
        sum(gcPauseShare()),
      ),
      figure(
        "Deadlocked threads",
        "short",
        "The number found by the agent's last search for deadlocks.",
        sum(gauge("jvm_threads_deadlocked")),
      ),
    ],
    ...waitingRows,
    ...leakRows,
    ...cpuRows,
    ...programRows,
    ...runtimeRows,
  },
});
