import * as common from "@grafana/grafana-foundation-sdk/common";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";

export const datasource = { type: "prometheus", uid: "${datasource}" };

/** Grafana's names for units. "ops" means per second, and "percentunit" shows 1 as 100%. */
export type Unit = "short" | "ops" | "s" | "bytes" | "Bps" | "percentunit";

/** Maps the legend of each line to its query. */
type Lines = Record<string, string>;

/**
 * Grafana makes $__rate_interval four times a query's least step. Left to itself, it takes that step
 * to be 15 seconds, and the window then has a single sample at Prometheus' default of a minute.
 */
function target(refId: string, query: string) {
  const builder = new DataqueryBuilder().refId(refId).expr(query);
  return query.includes("$__rate_interval") ? builder.interval("1m") : builder;
}

function listed() {
  return new common.VizLegendOptionsBuilder()
    .showLegend(true)
    .displayMode(common.LegendDisplayMode.List)
    .placement(common.LegendPlacement.Bottom);
}

/** A legend whose first row is the line that is highest now. */
function ranked() {
  return listed()
    .displayMode(common.LegendDisplayMode.Table)
    .calcs(["last"])
    .sortBy("Last")
    .sortDesc(true);
}

/** A time series panel, a third of the page wide. */
export function graph(title: string, unit: Unit, description: string, lines: Lines) {
  const queries = Object.entries(lines).map(([legend, query], i) =>
    target(String.fromCharCode("A".charCodeAt(0) + i), query)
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
    .legend(Object.values(lines).every((query) => query.startsWith("topk")) ? ranked() : listed())
    .span(8)
    .height(8);
}

/** A panel with the current value, a quarter of the page wide. */
export function figure(title: string, unit: Unit, description: string, query: string) {
  return new stat.PanelBuilder()
    .title(title)
    .description(description)
    .datasource(datasource)
    .withTarget(target("A", query).instant())
    .unit(unit)
    .colorMode(common.BigValueColorMode.None)
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .span(6)
    .height(4);
}
