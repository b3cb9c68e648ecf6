// Pieces of PromQL that several alerts share.

/**
 * A template tag that removes the source code's indentation, and indents the interpolated parts.
 */
export function promql(text: TemplateStringsArray, ...parts: (string | number)[]): string {
  const margin = /^\n( *)/.exec(text[0] ?? "")?.[1] ?? "";
  let query = "";
  text.forEach((piece, i) => {
    query += piece.replaceAll(`\n${margin}`, "\n");
    const indent = /^ */.exec(query.slice(query.lastIndexOf("\n") + 1))?.[0] ?? "";
    query += String(parts[i] ?? "").replaceAll("\n", `\n${indent}`);
  });
  return query.trim();
}

/** VMs with the same values of these labels belong to one service, and share their usual rates. */
export const service = "cluster, namespace, job, vm";

/**
 * Returns the union of the queries. If two have a series with the same labels, the earlier is used.
 */
export function firstOf(...queries: string[]): string {
  return queries.join("\nor\n");
}

/**
 * Leaves out dead VMs, even when their grace period is over and only a range selector still sees
 * them. `labels` lists the query's labels other than the VM's own.
 */
export function living(query: string, labels = ""): string {
  return promql`
    (
      ${query}
    )
    unless ${labels && `ignoring (${labels}) `}last_over_time(vmpulse_vm_up[1h]) == 0`;
}

/**
 * Makes the query 0 for a VM that was not yet being scraped `warmUp` ago. It compares start times,
 * because a restarted VM in a container has the same labels. The ranges bridge failed scrapes.
 */
export function afterWarmUp(query: string, warmUp: string, labels = ""): string {
  const start = "vmpulse_vm_start_time_seconds";
  return promql`
    (
      ${query}
    )
    * ${labels && `ignoring (${labels}) group_left () `}(
      last_over_time(${start}[5m])
        == bool last_over_time(${start}[1h] offset ${warmUp})
      or 0 * last_over_time(${start}[5m])
    )`;
}

/** Makes the query 0 for a VM for which it has no result, and leaves out dead VMs. */
export function orZero(query: string): string {
  return living(firstOf(query, "0 * vmpulse_vm_up"));
}

/** Sums a query over some of its labels. */
export function sumWithout(labels: string, query: string): string {
  return promql`
    sum without (${labels}) (
      ${query}
    )`;
}

/** Sets a label of every series. `value` may refer to the groups of `pattern` in the label `from`. */
export function labelled(query: string, label: string, value: string, from = "", pattern = "") {
  return promql`
    label_replace(
      ${query},
      "${label}", "${value}", "${from}", "${pattern}"
    )`;
}

/**
 * Returns a gauge's lowest value in the last `span`. That is 0 for a series that has appeared since,
 * if the VM then had others of the family.
 */
export function lowestSince(gauge: string, span: string): string {
  const before = `${gauge} offset ${span}`;
  const isNew = `${gauge} unless ${before} and ignoring (class, site, caller, pool) ${before}`;
  return `(0 * (${isNew}) or min_over_time(${gauge}[${span}]))`;
}
