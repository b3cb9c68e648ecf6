// Pieces of PromQL that several alerts share.

/** A template tag that removes the source's indentation, and indents what is put into it. */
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

/** A new pod or process inherits what is usual from those with the same values of these. */
export const service = "cluster, namespace, job, vm";

/** The union of the queries. Where two have the same labels, the earlier wins. */
export function firstOf(...queries: string[]): string {
  return queries.join("\nor\n");
}

/**
 * Leaves out dead VMs, also once their grace period is over and only a window still holds them.
 * `labels` are those that the query has beyond the VM's own.
 */
export function living(query: string, labels = ""): string {
  return promql`
    (
      ${query}
    )
    unless ${labels && `ignoring (${labels}) `}last_over_time(vmpulse_vm_up[1h]) == 0`;
}

/**
 * Makes the query 0 for a VM that was not yet seen `warmUp` ago. The start time tells, because a
 * container's next VM has the same labels. The windows bridge failed scrapes.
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
