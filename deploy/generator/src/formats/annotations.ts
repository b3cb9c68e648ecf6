import type { Alert } from "../alerts/alert.js";

/**
 * Returns a template that shows a label's value safely. The VM controls that text, and receivers
 * may render it as Markdown or HTML. So it is shown as code, with ? in place of backquotes, <, >, &
 * and control characters. The template uses `index` because Grafana also expands it when the label
 * is missing.
 */
function labelAsText(name: string): string {
  return `\`{{ index .Labels "${name}" | reReplaceAll "[\\x60\\x3c\\x3e\\x26\\\\pC]" "?" }}\``;
}

/** A template for the sentence about one series of an alert's culprits. */
const culpritSentence =
  `{{ if index .Labels "site" }} {{ index .Labels "wording" }} ${labelAsText("site")}` +
  `{{ if index .Labels "caller" }}, called from ${labelAsText("caller")}{{ end }}` +
  `{{ if index .Labels "detail" }} (${labelAsText("detail")}){{ end }}.{{ end }}`;

/** What differs between the templates of Prometheus and those of Grafana. */
export interface Dialect {
  /** The expression for the value of the alert's query. */
  value: string;
  /** Returns a template that expands `body` with each of the culprits as its dot. */
  forEachCulprit(culprits: NonNullable<Alert["culprits"]>, body: string, label?: string): string;
}

/**
 * The templates use `.Labels` because Grafana's provisioning would take `$labels` for an
 * environment variable.
 */
export function annotations(alert: Alert, dialect: Dialect, runbookUrl: string) {
  const summary = alert.summary
    .replace(
      /\[([\w ]+)\|([\w ]+)\]/g,
      `{{ if eq (humanize ${dialect.value}) "1" }}$1{{ else }}$2{{ end }}`,
    )
    .replace(/\{(\w+)(?:\|([^}]+))?\}/g, (_, name: string, format?: string) =>
      format ? `{{ ${dialect.value} | ${format} }}` : labelAsText(name),
    );
  const culprits = alert.culprits
    ? dialect.forEachCulprit(alert.culprits, culpritSentence, alert.label)
    : "";
  return {
    summary: summary + culprits,
    runbook_url: `${runbookUrl}#${alert.name.toLowerCase()}`,
  };
}
