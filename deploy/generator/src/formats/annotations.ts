import type { Alert } from "../alerts/alert.js";

/**
 * A VM chooses its labels' text, and receivers read Markdown or HTML. So a label is shown as code,
 * with ? for backquotes, <, >, & and control characters. Grafana also expands templates where a
 * label is missing, which only `index` bears.
 */
function labelAsText(name: string): string {
  return `\`{{ index .Labels "${name}" | reReplaceAll "[\\x60\\x3c\\x3e\\x26\\\\pC]" "?" }}\``;
}

/**
 * `value` is how the template reaches the query's value. Templates say `.Labels` and not
 * `$labels`, so that Grafana's provisioning cannot take it for an environment variable.
 */
export function annotations(alert: Alert, value: string, runbookUrl: string) {
  return {
    summary: alert.summary.replace(
      /\{(\w+)(?:\|([^}]+))?\}/g,
      (_, name: string, format?: string) =>
        format ? `{{ ${value} | ${format} }}` : labelAsText(name),
    ),
    runbook_url: `${runbookUrl}#${alert.name.toLowerCase()}`,
  };
}
