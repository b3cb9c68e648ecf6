import type { Alert } from "../alerts/alert.js";

const heading = "# scripts/generate writes the rest of this file.\nalerts:\n";

/** Returns the chart's values.yaml, with each alert's defaults after the part that is written by hand. */
export function helmValues(current: string, alerts: Alert[]): string {
  const entries = alerts.map(
    (alert) =>
      `  ${alert.name}:\n` +
      `    above: ${alert.above} # ${alert.unit}\n` +
      `    for: ${alert.for}\n` +
      `    severity: ${alert.severity}\n`,
  );
  return `${current.split(heading)[0]}${heading}${entries.join("")}`;
}
