import { type Alert, everyVm } from "../alerts/alert.js";

/** Returns an exporter configuration that serves only the families that the alerts read. */
export function minimalConfiguration(alerts: Alert[]) {
  const names = alerts
    .flatMap((alert) => [alert.query, alert.culprits?.(everyVm) ?? ""])
    .flatMap((query) => query.match(/\b(vmpulse|jvm|jmx)_\w+/g) ?? [])
    .map((series) => series.replace(/_(sum|count|bucket)$/, ""));
  const servedAnyway = /^vmpulse_(vm|exporter)_/;
  const include = [...new Set(names)].filter((name) => !servedAnyway.test(name)).sort();
  return { families: { include } };
}
