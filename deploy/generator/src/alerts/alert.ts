/** One alert, in a form that suits both Prometheus and Grafana. */
export interface Alert {
  name: string;
  severity: "critical" | "warning" | "info";
  /**
   * PromQL that returns a number even when all is well. Write its durations in whole minutes or
   * hours.
   */
  query: string;
  /** The alert's condition is that the query's value is above this threshold. */
  above: number;
  for: `${number}m`;
  /** One sentence. `{vm}` stands for a label, and `{value|humanize}` for the formatted value. */
  summary: string;
}
