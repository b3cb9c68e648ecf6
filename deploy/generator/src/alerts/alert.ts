/** One alert, in a form that suits both Prometheus and Grafana. */
export interface Alert {
  name: string;
  severity: "critical" | "warning" | "info";
  /**
   * PromQL that returns a number even when all is well. Write its durations in whole minutes or
   * hours.
   */
  query: string;
  /** What the query's value is, for whoever changes the threshold. */
  unit: string;
  /** The alert's condition is that the query's value is above this threshold. */
  above: number;
  for: `${number}m`;
  /** Whether it is evaluated every few seconds, whatever the server's own interval is. */
  isUrgent?: boolean;
  /**
   * One sentence. `{vm}` stands for a label, `{value|humanize}` for the formatted value, and
   * `[thread|threads]` for the words that agree with that value.
   */
  summary: string;
  /** The label that an alert with culprits has beside the VM's. The culprits must have it too. */
  label?: string;
  /**
   * PromQL for the places in the program that the summary goes on to name, with a sentence each.
   * They are not labels of the alert, because it would then start again whenever they change.
   *
   * The series have a VM's labels, `site`, and `wording`, which is the start of the sentence. They
   * may have `caller`, and `detail`, which is shown in brackets. Grafana names only one series.
   */
  culprits?: (scope: Scope) => string;
}

/** Selects a family's series for the VM that an alert is about, or for all VMs with its name. */
export interface Scope {
  ofVm(family: string, ...matchers: string[]): string;
  ofService(family: string, ...matchers: string[]): string;
}

function select(family: string, ...matchers: string[]): string {
  return matchers.length ? `${family}{${matchers.join(", ")}}` : family;
}

export const everyVm: Scope = { ofVm: select, ofService: select };
