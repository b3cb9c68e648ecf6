// Grafana's file provisioning format, which the SDK's alert builders do not write.
import { TypeThresholdBuilder } from "@grafana/grafana-foundation-sdk/expr";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import { type Alert, everyVm } from "../alerts/alert.js";
import { promql } from "../promql.js";
import { annotations, type Dialect } from "./annotations.js";
import { groups } from "./groups.js";

// A template cannot run a query here. But it is given a series of each of the rule's queries whose
// labels include those of the alert, so the culprits are the rule's query C.
const dialect: Dialect = {
  value: '(index .Values "A").Value',
  forEachCulprit: (_, body) => `{{ with index .Values "C" }}${body}{{ end }}`,
};

function query(refId: string, expression: string) {
  return {
    refId,
    datasourceUid: "prometheus",
    relativeTimeRange: { from: 600, to: 0 },
    model: new DataqueryBuilder().refId(refId).expr(expression).instant().build(),
  };
}

/** If any query of a rule returns nothing, Grafana takes the whole rule to have no data. */
function neverEmpty(expression: string): string {
  return promql`
    (
      ${expression}
    )
    or on () vector(0)`;
}

function rule(alert: Alert, runbookUrl: string) {
  const threshold = new TypeThresholdBuilder()
    .refId("B")
    .expression("A")
    .conditions([{ evaluator: { type: "gt", params: [alert.above] } }]);
  return {
    uid: alert.name.replace(/\B[A-Z]/g, "-$&").toLowerCase(),
    title: alert.name,
    condition: "B",
    data: [
      query("A", alert.query),
      {
        refId: "B",
        datasourceUid: "__expr__",
        relativeTimeRange: { from: 0, to: 0 },
        model: threshold.build(),
      },
      ...(alert.culprits ? [query("C", neverEmpty(alert.culprits(everyVm)))] : []),
    ],
    for: alert.for,
    noDataState: "OK",
    // With "Error", each rule would send its own summary whenever Prometheus restarts.
    execErrState: "KeepLast",
    labels: { severity: alert.severity },
    annotations: annotations(alert, dialect, runbookUrl),
  };
}

export function grafanaRules(alerts: Alert[], runbookUrl: string) {
  return {
    apiVersion: 1,
    groups: groups(alerts).map(({ name, interval = "30s", alerts }) => ({
      orgId: 1,
      name,
      folder: "vmpulse",
      interval,
      rules: alerts.map((alert) => rule(alert, runbookUrl)),
    })),
  };
}
