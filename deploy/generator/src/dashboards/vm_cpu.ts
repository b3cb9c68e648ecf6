// The VM dashboard's row about who uses the CPU.
import { graph } from "./panels.js";
import { gauge, rate, sum, top, topPlaces } from "./queries.js";

export const cpuRows = {
  CPU: [
    graph(
      "Busy methods",
      "percentunit",
      "What threads run while they use most of a core, and their pool, estimated from samples. 100% is one core.",
      { "{{place}} {{pool}}": topPlaces(rate("vmpulse_estimated_busy_seconds_total"), "pool") },
    ).span(12),
    graph(
      "CPU by pool",
      "percentunit",
      "User and system time, by the threads' name without its numbers. 100% is one core.",
      { "{{pool}}": top(rate("vmpulse_thread_pool_cpu_seconds_total"), "pool") },
    ).span(12),
    graph(
      "CPU",
      "percentunit",
      "The process's user and system time, the container's limit, and the time that this limit holds it back. 100% is one core.",
      {
        used: sum(rate("vmpulse_process_cpu_seconds_total")),
        limit: sum(gauge("vmpulse_container_cpu_limit_cores")),
        throttled: sum(rate("vmpulse_container_cpu_throttled_seconds_total")),
      },
    ).span(12),
    graph("Threads by pool", "short", "Live threads, by their name without its numbers.", {
      "{{pool}}": top(gauge("vmpulse_thread_pool_threads"), "pool"),
    }).span(12),
  ],
};
