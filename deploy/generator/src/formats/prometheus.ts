import type { Alert, Scope } from "../alerts/alert.js";
import { promql } from "../promql.js";
import { annotations, type Dialect } from "./annotations.js";
import { groups } from "./groups.js";
import { podsGroup } from "./pods.js";

/** Makes a query into a format for printf, whose arguments are the VM's matchers and its name. */
const alertingVm: Scope = {
  ofVm: (family, ...matchers) => `${family}{${["%[1]s", ...matchers].join(", ")}}`,
  ofService: (family, ...matchers) => `${family}{${["vm=%[2]q", ...matchers].join(", ")}}`,
};

// The matchers always have container_id, or a VM without one would match its namesake in a
// container.
function defineMatchers(ownLabel?: string): string {
  const isOfVm = ownLabel ? `not (eq $name "__name__" "${ownLabel}")` : 'ne $name "__name__"';
  return (
    '{{ $vm := printf "container_id=%q" (index .Labels "container_id") }}' +
    `{{ range $name, $text := .Labels }}{{ if ${isOfVm} }}` +
    '{{ $vm = printf "%s,%s=%q" $vm $name $text }}{{ end }}{{ end }}'
  );
}

const dialect: Dialect = {
  value: ".Value",
  forEachCulprit(culprits, body, label) {
    const format = JSON.stringify(culprits(alertingVm).replace(/\n */g, " "));
    const series = `printf ${format} $vm (index .Labels "vm") | query | sortByLabel "site"`;
    const ifItsOwn = `{{ if eq (index .Labels "${label}") (index $.Labels "${label}") }}`;
    const sentence = label ? `${ifItsOwn}${body}{{ end }}` : body;
    return `${defineMatchers(label)}{{ range ${series} }}${sentence}{{ end }}`;
  },
};

function rule(alert: Alert, runbookUrl: string) {
  return {
    alert: alert.name,
    expr: promql`
      (
        ${alert.query}
      ) > ${alert.above}`,
    for: alert.for,
    labels: { severity: alert.severity },
    annotations: annotations(alert, dialect, runbookUrl),
  };
}

export function prometheusRules(alerts: Alert[], runbookUrl: string) {
  return {
    groups: groups(alerts).map(({ name, interval, alerts }) => ({
      name,
      interval,
      rules: alerts.map((alert) => rule(alert, runbookUrl)),
    })),
  };
}

export function operatorRules(alerts: Alert[], runbookUrl: string) {
  return {
    apiVersion: "monitoring.coreos.com/v1",
    kind: "PrometheusRule",
    metadata: { name: "vmpulse" },
    spec: { groups: [...prometheusRules(alerts, runbookUrl).groups, podsGroup] },
  };
}
