// The VM dashboard's row about what grows, and who makes it.
import { graph } from "./panels.js";
import { gauge, growth, series, sum, top, topPlaces } from "./queries.js";

const inRange = "in the selected range of time";
const atCollections = "It changes only when the old generation is collected.";

export const leakRows = {
  Leaks: [
    graph(
      "Heap growth",
      "bytes",
      `The growth of the live heap ${inRange}, by where it was allocated and its class. ${atCollections}`,
      { "{{place}} {{class}}": topPlaces(growth("vmpulse_estimated_live_bytes"), "class") },
    ),
    graph(
      "Live heap",
      "bytes",
      `The live heap, by where it was allocated and its class, estimated from samples. ${atCollections}`,
      { "{{place}} {{class}}": topPlaces(gauge("vmpulse_estimated_live_bytes"), "class") },
    ),
    graph(
      "Direct memory growth",
      "bytes",
      `The growth of direct buffers and of memory from Unsafe and FFM ${inRange}, by where it was allocated.`,
      { "{{place}}": topPlaces(growth("vmpulse_estimated_direct_bytes")) },
    ),
    graph(
      "Thread growth",
      "short",
      `The growth in live threads ${inRange}, by the method that started them.`,
      { "{{place}}": topPlaces(growth("vmpulse_site_threads")) },
    ),
    graph(
      "Class loader growth",
      "short",
      `The growth in live class loaders ${inRange}, by the method that loaded their first class. ${atCollections}`,
      { "{{place}}": topPlaces(growth("vmpulse_site_class_loaders")) },
    ),
    graph(
      "Class loaders",
      "short",
      `The number of live class loaders, by class. ${atCollections}`,
      {
        "{{class}}": top(gauge("vmpulse_class_loaders"), "class"),
      },
    ),
    graph(
      "Out of memory",
      "short",
      `The number of OutOfMemoryErrors ${inRange}, by what ran out.`,
      {
        "{{kind}}": top(
          `round(increase(${series("vmpulse_out_of_memory_errors_total")}[$__range]))`,
          "kind",
        ),
      },
    ).span(12),
    graph(
      "Container memory",
      "bytes",
      "The memory of the VM's control group, without the file cache that the kernel frees first. The kernel kills a process at the limit.",
      {
        used: sum(gauge("vmpulse_container_memory_used_bytes")),
        limit: sum(gauge("vmpulse_container_memory_limit_bytes")),
      },
    ).span(12),
  ],
};
