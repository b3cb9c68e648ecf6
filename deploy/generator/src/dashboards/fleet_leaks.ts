// The fleet dashboard's row about what grows, and what burns the CPU.
import { byPlace, growth, rate } from "./queries.js";
import { ranking } from "./ranking.js";

export const leakRankings = {
  "Leaks and busy threads": [
    ranking(
      "Heap growth",
      "bytes",
      "The growth of the live heap in the selected range of time, by where it was allocated.",
      byPlace(growth("vmpulse_estimated_live_bytes")),
      "place",
    ),
    ranking(
      "Direct memory growth",
      "bytes",
      "The growth of direct memory in the selected range of time, by where it was allocated.",
      byPlace(growth("vmpulse_estimated_direct_bytes")),
      "place",
    ),
    ranking(
      "Thread growth",
      "short",
      "The growth in live threads in the selected range of time, by the method that started them.",
      byPlace(growth("vmpulse_site_threads")),
      "place",
    ),
    ranking(
      "Class loader growth",
      "short",
      "The growth in live class loaders in the selected range of time, by the method that first used them.",
      byPlace(growth("vmpulse_site_class_loaders")),
      "place",
    ),
    ranking(
      "Busy methods",
      "percentunit",
      "What threads run while they use most of a core, where 100% is one core.",
      byPlace(rate("vmpulse_estimated_busy_seconds_total")),
      "place",
    ),
    ranking(
      "CPU throttling",
      "percentunit",
      "Time that the container is held back by its CPU limit.",
      rate("vmpulse_container_cpu_throttled_seconds_total"),
    ),
  ],
};
