// Writes the generated files under deploy/, or with --check, fails if any is not current.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { stringify } from "yaml";
import { alerts } from "./alerts/all.js";
import { executionDashboard } from "./dashboards/execution.js";
import { fleetDashboard } from "./dashboards/fleet.js";
import { vmDashboard } from "./dashboards/vm.js";
import { grafanaRules } from "./formats/grafana.js";
import { minimalConfiguration } from "./formats/minimal.js";
import { operatorRules, prometheusRules } from "./formats/prometheus.js";

function yaml(purpose: string, content: object): string {
  const header = `# ${purpose}\n# Written by scripts/generate from deploy/generator. See docs/alerts.md.\n`;
  // The SDK's objects contain marker functions, which a round trip through JSON removes.
  const data: unknown = JSON.parse(JSON.stringify(content));
  // Prometheus and Grafana read YAML 1.1, in which more unquoted words, such as `on`, are not
  // strings.
  return header + stringify(data, { version: "1.1", lineWidth: 0 });
}

function json(content: object): string {
  return `${JSON.stringify(content, null, 2)}\n`;
}

const { values: options } = parseArgs({
  options: { check: { type: "boolean" }, "runbook-url": { type: "string" } },
});
const runbookUrl = options["runbook-url"] ?? "docs/alerts.md";
if (!/^[^\s#{}]+$/.test(runbookUrl)) {
  console.error("error: --runbook-url takes the address of a page, with no #, braces or spaces.");
  process.exit(2);
}

const files = {
  "prometheus/alerts.yml": yaml("The alerts, for Prometheus.", prometheusRules(alerts, runbookUrl)),
  "kubernetes/operator/rules.yaml": yaml(
    "The alerts, for the Prometheus Operator.",
    operatorRules(alerts, runbookUrl),
  ),
  "grafana/provisioning/alerting/vmpulse.yml": yaml(
    "The alerts, for Grafana.",
    grafanaRules(alerts, runbookUrl),
  ),
  "grafana/dashboards/execution.json": json(executionDashboard),
  "grafana/dashboards/fleet.json": json(fleetDashboard),
  "grafana/dashboards/vm.json": json(vmDashboard),
  "minimal.yml": yaml(
    "For vmpulse --config.file: serves only the families that the alerts need.",
    minimalConfiguration(alerts),
  ),
};

for (const [name, text] of Object.entries(files)) {
  const file = new URL(`../../${name}`, import.meta.url);
  if (!options.check) {
    mkdirSync(new URL(".", file), { recursive: true });
    writeFileSync(file, text);
  } else if (!existsSync(file) || readFileSync(file, "utf8") !== text) {
    console.error(`error: deploy/${name} is not current. Run scripts/generate.`);
    process.exitCode = 1;
  }
}
