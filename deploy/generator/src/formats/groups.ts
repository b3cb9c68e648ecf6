import type { Alert } from "../alerts/alert.js";

/**
 * Divides the alerts into groups of rules. The urgent ones have an interval of their own, because
 * Prometheus' default of a minute would add up to a minute to the time that they take to fire.
 */
export function groups(alerts: Alert[]): { name: string; interval?: string; alerts: Alert[] }[] {
  return [
    { name: "vmpulse", alerts: alerts.filter((alert) => !alert.isUrgent) },
    { name: "vmpulse-urgent", interval: "10s", alerts: alerts.filter((alert) => alert.isUrgent) },
  ];
}
