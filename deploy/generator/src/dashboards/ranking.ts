// The fleet dashboard's graphs, which link each line to its VM.
import { DashboardLinkBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { graph, type Unit } from "./panels.js";
import { top } from "./queries.js";

export const identity = "job, instance, vm, pid, container_id";

/** `labels` is where Grafana keeps the labels of what was clicked. */
export function linkToVm(labels: string) {
  const variables = ["job", "instance", "vm"].map(
    (name) => `var-${name}=\${${labels}.${name}:percentencode}`,
  );
  const parameters = ["${datasource:queryparam}", ...variables, "${__url_time_range}"];
  return new DashboardLinkBuilder("Open this VM").url(`/d/vmpulse-vm?${parameters.join("&")}`);
}

/**
 * A graph of the ten highest series, each linked to its VM. `culprit` is a further label to split
 * them by.
 */
export function ranking(
  title: string,
  unit: Unit,
  description: string,
  query: string,
  culprit?: string,
) {
  const legend = `{{vm}} {{pid}} on {{instance}}${culprit ? `: {{${culprit}}}` : ""}`;
  return graph(title, unit, `${description} The ten highest are shown.`, {
    [legend]: top(query, culprit ? `${identity}, ${culprit}` : identity),
  }).dataLinks([linkToVm("__field.labels")]);
}
