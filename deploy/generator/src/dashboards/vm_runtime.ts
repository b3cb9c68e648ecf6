// The VM dashboard's rows about the runtime and its process.
import { graph } from "./panels.js";
import { gauge, gcPauseShare, quantile, rate, sum } from "./queries.js";

const nonHeapPools = "Metaspace|Compressed Class Space|Code.*";

/** It uses the finer buckets if the VM has them. */
function pauseQuantile(share: number): string {
  const histograms = [
    "vmpulse_gc_fine_pause_duration_seconds",
    "vmpulse_gc_pause_duration_seconds",
  ];
  return histograms.map((histogram) => quantile(share, histogram)).join(" or ");
}

export const runtimeRows = {
  "Garbage collection": [
    graph(
      "Time stopped",
      "percentunit",
      "The share of time in GC pauses, by kind, and in all safepoints, which include those pauses.",
      {
        "{{kind}} pauses": sum(gcPauseShare(), "kind"),
        "in safepoints": sum(rate("vmpulse_safepoint_seconds_total")),
        "reaching safepoints": sum(rate("vmpulse_safepoint_sync_seconds_total")),
      },
    ),
    graph("Pauses", "ops", "GC pauses per second, by kind, and all safepoints per second.", {
      "{{kind}}": sum(rate("vmpulse_gc_pauses_total"), "kind"),
      safepoints: sum(rate("vmpulse_safepoints_total")),
    }),
    graph(
      "Length of a pause",
      "s",
      "How long one GC pause takes, estimated from histogram buckets.",
      {
        median: pauseQuantile(0.5),
        "99th percentile": pauseQuantile(0.99),
      },
    ),
    graph("Bytes freed", "Bps", "What the collector frees per second, in a VM that counts it.", {
      freed: sum(rate("vmpulse_gc_freed_bytes_total")),
    }).span(12),
    graph("Runtimes", "short", "The selected VMs, by the runtime and version that they report.", {
      "{{name}} {{version}}": sum(gauge("vmpulse_runtime_info"), "name, version"),
    }).span(12),
  ],
  Compiler: [
    graph("Compilations", "ops", "Methods compiled, and compilations given up.", {
      compiled: sum(rate("vmpulse_compilations_total")),
      "given up": sum(rate("vmpulse_compilation_bailouts_total")),
    }),
    graph(
      "Time compiling",
      "percentunit",
      "100% is one busy compiler thread. It should fall after warm-up.",
      { compiling: sum(rate("jvm_compilation_time_seconds_total")) },
    ),
    graph(
      "Classes",
      "short",
      "The number of classes currently loaded. A line that only rises suggests leaked class loaders.",
      {
        loaded: sum(gauge("jvm_classes_currently_loaded")),
      },
    ),
  ],
  Memory: [
    graph("Heap pools", "bytes", "Bytes in use, and the maximum of each pool that has one.", {
      "{{pool}}": sum(gauge("jvm_memory_pool_used_bytes", `pool!~"${nonHeapPools}"`), "pool"),
      "{{pool}} maximum": sum(
        `${gauge("jvm_memory_pool_max_bytes", `pool!~"${nonHeapPools}"`)} > 0`,
        "pool",
      ),
      heap: sum(gauge("vmpulse_heap_used_bytes")),
      "heap maximum": sum(gauge("vmpulse_heap_max_bytes")),
    }).span(12),
    graph(
      "Heap after collection",
      "bytes",
      "What each pool held after its last collection. If the lowest points keep rising, there is a leak.",
      { "{{pool}}": sum(gauge("jvm_memory_pool_collection_used_bytes"), "pool") },
    ).span(12),
    graph("Non-heap pools", "bytes", "Class metadata and compiled code.", {
      "{{pool}}": sum(gauge("jvm_memory_pool_used_bytes", `pool=~"${nonHeapPools}"`), "pool"),
    }),
    graph("Buffer pools", "bytes", "Direct and mapped byte buffers.", {
      "{{pool}}": sum(gauge("jvm_buffer_pool_used_bytes"), "pool"),
    }),
    graph(
      "Process memory",
      "bytes",
      "If anonymous memory rises while the pools do not, native code is using it.",
      {
        resident: sum(gauge("vmpulse_process_resident_memory_bytes")),
        anonymous: sum(gauge("vmpulse_process_anonymous_memory_bytes")),
        "committed heap": sum(gauge("jvm_memory_pool_committed_bytes", `pool!~"${nonHeapPools}"`)),
      },
    ),
  ],
  "Threads and process": [
    graph("Threads", "short", "Java threads by state, and all the threads of the process.", {
      "{{state}}": sum(gauge("jvm_threads_state", 'state!~"NEW|TERMINATED|UNKNOWN"'), "state"),
      process: sum(gauge("vmpulse_process_threads")),
    }).span(12),
    graph(
      "File descriptors",
      "percentunit",
      "Open descriptors as a share of the limit, in the process that is nearest to it.",
      {
        open: `max(${gauge("vmpulse_process_open_fds")} / ${gauge("vmpulse_process_max_fds")})`,
      },
    ).span(12),
  ],
};
