import { page } from "./page.js";
import { figure, graph } from "./panels.js";
import { quantile, rate, series, sum, top } from "./queries.js";

const instructions = rate("vmpulse_opcode_executions_total");

/** Returns the rate of method events at `point`, restricted by any further label matchers. */
function events(point: string, ...matchers: string[]): string {
  return rate("vmpulse_method_events_total", `point="${point}"`, ...matchers);
}

function hottest(point: string) {
  return {
    "{{method}}": top(events(point, 'method!="__overflow__"'), "method"),
    "methods without a series": sum(events(point, 'method="__overflow__"')),
  };
}

/** Returns the ten highest series, each as a share of the total. */
function shares(query: string, labels: string): string {
  return `${top(query, labels)} / scalar(${sum(query)} > 0)`;
}

/** The same for each VM's name by itself, because different VMs have different opcodes. */
function sharesInVm(query: string, labels: string): string {
  const highest = `topk by (vm) (10, ${sum(query, `vm, ${labels}`)})`;
  return `${highest} / on (vm) group_left () (${sum(query, "vm")} > 0)`;
}

export const executionDashboard = page({
  uid: "vmpulse-execution",
  title: "vmpulse: execution",
  description:
    "Opcodes, pairs, hot methods and named events, of any VM that counts them. " +
    "A JVM needs the agent's bytecode option.",
  showsAll: false,
  rows: {
    Instructions: [
      figure(
        "Instructions",
        "ops",
        "Instructions executed per second, in the code that is counted.",
        sum(instructions),
      ),
      figure("Calls", "ops", "Methods entered per second.", sum(events("entry"))),
      figure("Loop turns", "ops", "Backward branches taken per second.", sum(events("backedge"))),
      figure(
        "Methods left out",
        "short",
        "Methods that the JVM agent could not rewrite. vmpulse_agent_skipped_methods_total names them.",
        sum(series("vmpulse_agent_skipped_methods_total")),
      ),
      graph(
        "Opcodes",
        "percentunit",
        "The ten most frequent opcodes, as shares of all instructions.",
        {
          "{{vm}}: {{opcode}}": sharesInVm(instructions, "opcode"),
        },
      ),
      graph(
        "Pairs",
        "percentunit",
        "The ten most frequent opcode pairs, as shares of all pairs. A jump may lie between the two.",
        {
          "{{vm}}: {{first}} {{second}}": sharesInVm(
            rate("vmpulse_opcode_pairs_total"),
            "first, second",
          ),
        },
      ),
      graph(
        "Adjacent pairs",
        "percentunit",
        "The ten most frequent pairs with no jump between them, which are the candidates for superinstructions.",
        {
          "{{vm}}: {{first}} {{second}}": sharesInVm(
            rate("vmpulse_opcode_adjacent_pairs_total"),
            "first, second",
          ),
        },
      ),
      graph(
        "Local variables",
        "percentunit",
        "The ten most frequent accesses to local variables, as shares of all accesses.",
        {
          "{{op}} {{slot}} at depth {{depth}}": shares(
            rate("vmpulse_local_variable_accesses_total"),
            "op, depth, slot",
          ),
        },
      ).span(24),
    ],
    Methods: [
      graph(
        "Hot methods",
        "ops",
        "The ten methods that are entered most often.",
        hottest("entry"),
      ).span(12),
      graph(
        "Hot loops",
        "ops",
        "The ten methods that take the most backward branches.",
        hottest("backedge"),
      ).span(12),
    ],
    Operations: [
      graph(
        "Monitors, checks and calls",
        "ops",
        "Monitor enters, type checks and interface calls per second, on fast and slow paths alike.",
        {
          "monitors entered": sum(rate("vmpulse_monitor_enters_total")),
          "{{op}}": sum(rate("vmpulse_type_checks_total"), "op"),
          "interface calls": sum(rate("vmpulse_interface_calls_total")),
        },
      ),
      graph("Allocations", "ops", "Objects allocated per second, and arrays by element type.", {
        objects: sum(rate("vmpulse_object_allocations_total")),
        "{{element}} arrays": sum(rate("vmpulse_array_allocations_total"), "element"),
      }),
      graph(
        "Length of array copies",
        "short",
        "The number of elements copied, estimated from histogram buckets.",
        {
          median: quantile(0.5, "vmpulse_array_copy_length"),
          "99th percentile": quantile(0.99, "vmpulse_array_copy_length"),
        },
      ),
    ],
    "Named events": [
      graph(
        "Events",
        "ops",
        "The ten named events with the highest rates. Their units may differ.",
        {
          "{{group}}: {{event}}": top(rate("vmpulse_events_total"), "group, event"),
        },
      ).span(24),
    ],
  },
});
