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

/**
 * `value` is the template expression for the query's value. The templates use `.Labels` because
 * Grafana's provisioning would take `$labels` for an environment variable.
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
