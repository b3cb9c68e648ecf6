// Writes the generated files under deploy/, or with --check, fails if any is not current.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { stringify } from "yaml";
import { alerts } from "./alerts/all.js";
import { executionDashboard } from "./dashboards/execution.js";
import { fleetDashboard } from "./dashboards/fleet.js";
import { vmDashboard } from "./dashboards/vm.js";
import { grafanaRules } from "./formats/grafana.js";
import { helmValues } from "./formats/helm.js";
import { minimalConfiguration } from "./formats/minimal.js";
import { podsGroup } from "./formats/pods.js";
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

const deployed = (name: string) => new URL(`../../${name}`, import.meta.url);
const dashboards = { execution: executionDashboard, fleet: fleetDashboard, vm: vmDashboard };
const chart = "helm/vmpulse";

const files: Record<string, string> = {
  "prometheus/alerts.yml": yaml("The alerts, for Prometheus.", prometheusRules(alerts, runbookUrl)),
  "prometheus/pods.yml": yaml("Joins the DaemonSet's series to their pods.", {
    groups: [podsGroup],
  }),
  "kubernetes/operator/rules.yaml": yaml(
    "The alerts and the join to pods, for the Prometheus Operator.",
    operatorRules(alerts, runbookUrl),
  ),
  "grafana/provisioning/alerting/vmpulse.yml": yaml(
    "The alerts, for Grafana.",
    grafanaRules(alerts, runbookUrl),
  ),
  "minimal.yml": yaml(
    "For vmpulse --config.file: serves only the families that the alerts need.",
    minimalConfiguration(alerts),
  ),
  // A chart cannot read files outside its own folder.
  [`${chart}/files/rules.yml`]: yaml(
    "The rules, to which the chart applies its values.",
    operatorRules(alerts, "").spec,
  ),
  [`${chart}/values.yaml`]: helmValues(
    readFileSync(deployed(`${chart}/values.yaml`), "utf8"),
    alerts,
  ),
};
for (const [name, dashboard] of Object.entries(dashboards)) {
  files[`grafana/dashboards/${name}.json`] = json(dashboard);
  files[`${chart}/files/${name}.json`] = `${JSON.stringify(dashboard)}\n`;
}

for (const [name, text] of Object.entries(files)) {
  const file = deployed(name);
  if (!options.check) {
    mkdirSync(new URL(".", file), { recursive: true });
    writeFileSync(file, text);
  } else if (!existsSync(file) || readFileSync(file, "utf8") !== text) {
    console.error(`error: deploy/${name} is not current. Run scripts/generate.`);
    process.exitCode = 1;
  }
}
