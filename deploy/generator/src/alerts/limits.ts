// Alerts about the limits that the kernel enforces.
import { orZero } from "../promql.js";
import type { Alert } from "./alert.js";
import { containerCulprit } from "./leak_culprits.js";

/** The share of a limit that has been in use throughout the last two minutes. */
function share(used: string, limit: string): string {
  return orZero(`min_over_time(${used}[2m]) / (last_over_time(${limit}[2m]) > 0)`);
}

export const containerMemoryHigh: Alert = {
  name: "VmpulseContainerMemoryHigh",
  severity: "warning",
  query: share("vmpulse_container_memory_used_bytes", "vmpulse_container_memory_limit_bytes"),
  unit: "The share of the limit that stays in use",
  above: 0.9,
  for: "3m",
  summary: "The container of {vm} uses {value|humanizePercentage} of its memory limit.",
  culprits: containerCulprit,
};

export const descriptorsHigh: Alert = {
  name: "VmpulseFileDescriptorsHigh",
  severity: "warning",
  query: share("vmpulse_process_open_fds", "vmpulse_process_max_fds"),
  unit: "The share of the limit that stays in use",
  above: 0.8,
  for: "3m",
  summary: "{vm} uses {value|humanizePercentage} of the file descriptors that it may open.",
};
