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
  /** Whether it is evaluated every few seconds, whatever the server's own interval is. */
  isUrgent?: boolean;
  /** One sentence. `{vm}` stands for a label, and `{value|humanize}` for the formatted value. */
  summary: string;
  /**
   * PromQL for the places in the program that the summary goes on to name, with a sentence each.
   * They are not labels of the alert, because it would then start again whenever they change.
   *
   * The series have a VM's labels, `site`, perhaps `caller`, and `wording`, which is the start of
   * the sentence. Grafana names only one series of each VM.
   */
  culprits?: (scope: Scope) => string;
}

/** Selects a family's series for the VM that an alert is about, or for all VMs with its name. */
export interface Scope {
  ofVm(family: string, ...matchers: string[]): string;
  ofService(family: string): string;
}

export const everyVm: Scope = {
  ofVm: (family, ...matchers) => (matchers.length ? `${family}{${matchers.join(", ")}}` : family),
  ofService: (family) => family,
};
