import type { Alert } from "../alerts/alert.js";
import { promql } from "../promql.js";
import { annotations } from "./annotations.js";

export function prometheusRules(alerts: Alert[], runbookUrl: string) {
  const rules = alerts.map((alert) => ({
    alert: alert.name,
    expr: promql`
      (
        ${alert.query}
      ) > ${alert.above}`,
    for: alert.for,
    labels: { severity: alert.severity },
    annotations: annotations(alert, ".Value", runbookUrl),
  }));
  return { groups: [{ name: "vmpulse", rules }] };
}

export function operatorRules(alerts: Alert[], runbookUrl: string) {
  return {
    apiVersion: "monitoring.coreos.com/v1",
    kind: "PrometheusRule",
    metadata: { name: "vmpulse" },
    spec: prometheusRules(alerts, runbookUrl),
  };
}
