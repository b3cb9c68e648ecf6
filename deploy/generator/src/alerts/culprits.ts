// Pieces of the queries that find an alert's culprits.
import { labelled, promql, sumWithout } from "../promql.js";

/** The labels that name a place in the program. */
export const placeLabels = "class, site, caller";

/** The labels that a culprit may have beside the VM's. */
export const culpritLabels = `${placeLabels}, pool, wording, detail`;

/** A matcher for the series that name a method. */
export const named = 'site!~"unspecified|__overflow__"';

/** Sums a query over the labels that name a place in the program. */
export function total(query: string): string {
  return sumWithout(placeLabels, query);
}

/** Adds the words that come before the site in the alert's text. */
export function worded(query: string, wording: string): string {
  return labelled(query, "wording", wording);
}

/** Copies one label to another, such as `detail`, that the alert's text shows. */
export function shownAs(label: string, from: string, query: string): string {
  return labelled(query, label, "$1", from, "(.*)");
}

/** Returns the largest of the series that differ only in `labels`. */
export function largest(query: string, wording: string, labels = placeLabels): string {
  return worded(
    promql`
      topk without (${labels}) (
        1,
        ${query}
      )`,
    wording,
  );
}

/** Returns each VM's culprit from the first query that has one. */
export function firstKnown(...queries: string[]): string {
  return queries.join(`\nor ignoring (${culpritLabels})\n`);
}

/** Repeats each VM's culprit for each of that VM's `series`, with its class or pool. */
export function forEach(series: string, culprit: string): string {
  return promql`
    group without () (${series})
    * ignoring (${culpritLabels}) group_left (site, caller, wording, detail) (
      ${culprit}
    )`;
}
