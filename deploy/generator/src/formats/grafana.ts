// Grafana's file provisioning format, which the SDK's alert builders do not write.
import { TypeThresholdBuilder } from "@grafana/grafana-foundation-sdk/expr";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import type { Alert } from "../alerts/alert.js";
import { annotations } from "./annotations.js";

function rule(alert: Alert, runbookUrl: string) {
  const query = new DataqueryBuilder().refId("A").expr(alert.query).instant();
  const threshold = new TypeThresholdBuilder()
    .refId("B")
    .expression("A")
    .conditions([{ evaluator: { type: "gt", params: [alert.above] } }]);
  return {
    uid: alert.name.replace(/\B[A-Z]/g, "-$&").toLowerCase(),
    title: alert.name,
    condition: "B",
    data: [
      {
        refId: "A",
        datasourceUid: "prometheus",
        relativeTimeRange: { from: 600, to: 0 },
        model: query.build(),
      },
      {
        refId: "B",
        datasourceUid: "__expr__",
        relativeTimeRange: { from: 0, to: 0 },
        model: threshold.build(),
      },
    ],
    for: alert.for,
    noDataState: "OK",
    // With "Error", each rule would send its own summary whenever Prometheus restarts.
    execErrState: "KeepLast",
    labels: { severity: alert.severity },
    annotations: annotations(alert, '(index .Values "A").Value', runbookUrl),
  };
}

export function grafanaRules(alerts: Alert[], runbookUrl: string) {
  const rules = alerts.map((alert) => rule(alert, runbookUrl));
  return {
    apiVersion: 1,
    groups: [{ orgId: 1, name: "vmpulse", folder: "vmpulse", interval: "30s", rules }],
  };
}
