import * as common from "@grafana/grafana-foundation-sdk/common";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";

export const datasource = { type: "prometheus", uid: "${datasource}" };

/** Grafana's identifiers. "ops" is per second, and "percentunit" takes 1 for 100%. */
export type Unit = "short" | "ops" | "s" | "bytes" | "Bps" | "percentunit";

/** Queries by their legends. */
type Lines = Record<string, string>;

/** A third of the page wide. */
export function graph(title: string, unit: Unit, description: string, lines: Lines) {
  const queries = Object.entries(lines).map(([legend, query], i) =>
    new DataqueryBuilder()
      .refId(String.fromCharCode("A".charCodeAt(0) + i))
      .expr(query)
      .legendFormat(legend)
      .range(),
  );
  return new timeseries.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(datasource)
    .targets(queries)
    .unit(unit)
    .min(0)
    .fillOpacity(10)
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.List)
        .placement(common.LegendPlacement.Bottom),
    )
    .span(8)
    .height(8);
}

/** The present value, a quarter of the page wide. */
export function figure(title: string, unit: Unit, description: string, query: string) {
  return new stat.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(datasource)
    .withTarget(new DataqueryBuilder().refId("A").expr(query).instant())
    .unit(unit)
    .colorMode(common.BigValueColorMode.None)
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .span(6)
    .height(4);
}
