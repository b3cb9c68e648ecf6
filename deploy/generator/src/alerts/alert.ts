/** One alert, in a form that suits both Prometheus and Grafana. */
export interface Alert {
  name: string;
  severity: "critical" | "warning" | "info";
  /** Returns a number while all is well too. Its durations are whole minutes or hours. */
  query: string;
  /** The alert holds while the query's value is above this. */
  above: number;
  for: `${number}m`;
  /** One sentence. `{vm}` stands for a label, and `{value|humanize}` for the formatted value. */
  summary: string;
}
