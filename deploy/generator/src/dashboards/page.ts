// What all dashboards have: the variables, the links between them, and rows of numbered panels.
import type { Builder } from "@grafana/grafana-foundation-sdk/cog";
import * as grafana from "@grafana/grafana-foundation-sdk/dashboard";
import { datasource } from "./panels.js";
import { targets } from "./queries.js";

interface Page {
  uid: string;
  title: string;
  description: string;
  /** Whether the dashboard initially selects all VMs, or only the first. */
  showsAll: boolean;
  rows: Record<string, Builder<grafana.Panel>[]>;
}

function variable(label: string, matchers: string, showsAll: boolean) {
  const builder = new grafana.QueryVariableBuilder(label)
    .datasource(datasource)
    .query(`label_values(vmpulse_vm_start_time_seconds{${matchers}}, ${label})`)
    .refresh(grafana.VariableRefresh.OnTimeRangeChanged)
    .sort(grafana.VariableSort.AlphabeticalAsc)
    // Grafana escapes a value such as a.B$C for a regular expression only in a multi-value
    // variable.
    .multi(true);
  return showsAll
    ? builder.includeAll(true).allValue(".+").current({ text: "All", value: "$__all" })
    : builder;
}

export function page({ uid, title, description, showsAll, rows }: Page): grafana.Dashboard {
  const builder = new grafana.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(["vmpulse"])
    .time({ from: "now-1h", to: "now" })
    .refresh("30s")
    .tooltip(grafana.DashboardCursorSync.Crosshair)
    .link(
      new grafana.DashboardLinkBuilder("vmpulse")
        .type(grafana.DashboardLinkType.Dashboards)
        .tags(["vmpulse"])
        .keepTime(true),
    )
    .variables([
      new grafana.DatasourceVariableBuilder("datasource").type("prometheus"),
      variable("job", 'vm!=""', true),
      variable("instance", 'job=~"$job"', showsAll),
      // A backquote cannot be written in the queries' matcher, so such a name is not offered.
      variable("vm", `${targets}, vm!~"(?s).*\\x60.*"`, showsAll),
    ]);
  for (const [name, panels] of Object.entries(rows)) {
    builder.withRow(new grafana.RowBuilder(name));
    for (const panel of panels) builder.withPanel(panel);
  }
  const dashboard = builder.build();
  // That of Grafana 11. Later releases migrate it, and the SDK's own is newer than Grafana 12.1.
  dashboard.schemaVersion = 39;
  dashboard.panels?.forEach((panel, i) => (panel.id = i + 1));
  // The SDK's default hides the links in a menu.
  dashboard.links?.forEach((link) => delete link.placement);
  return dashboard;
}
