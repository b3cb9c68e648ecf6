// Pieces of the queries that find an alert's culprits.
import { promql } from "../promql.js";

/** The labels that name a place in the program. */
export const placeLabels = "class, site, caller";

/** Adds the words that come before the site in the alert's text. */
export function worded(query: string, wording: string): string {
  return promql`
    label_replace(
      ${query},
      "wording", "${wording}", "", ""
    )`;
}

/** Returns each VM's largest series. */
export function largest(query: string, wording: string): string {
  return worded(
    promql`
      topk without (${placeLabels}) (
        1,
        ${query}
      )`,
    wording,
  );
}
