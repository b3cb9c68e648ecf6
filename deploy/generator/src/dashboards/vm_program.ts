// The VM dashboard's rows about what the program does.
import { graph } from "./panels.js";
import { exceptionRate, gauge, quantile, rate, sum, top, topPlaces } from "./queries.js";

export const programRows = {
  Locks: [
    graph(
      "Threads blocked on monitors",
      "short",
      "The mean number of blocked threads, by the monitor's class.",
      { "{{class}}": top(rate("vmpulse_monitor_contended_seconds_total"), "class") },
    ),
    graph(
      "Threads blocked on locks",
      "short",
      "The mean number of blocked threads, by the class of the java.util.concurrent lock.",
      { "{{class}}": top(rate("vmpulse_lock_park_seconds_total"), "class") },
    ),
    graph(
      "Where threads are blocked",
      "short",
      "The mean number of threads blocked on monitors and locks, by the first method on the stack that is outside the runtime.",
      { "{{site}}": top(rate("vmpulse_contention_site_seconds_total"), "site") },
    ),
    graph("Contended enters and parks", "ops", "How often a thread blocks, by class.", {
      "monitor {{class}}": top(rate("vmpulse_monitor_contended_enters_total"), "class"),
      "lock {{class}}": top(rate("vmpulse_lock_parks_total"), "class"),
    }),
    graph(
      "Wait for a monitor",
      "s",
      "How long one contended enter takes, estimated from histogram buckets. A JVM with virtual threads has this only with the agent's option virtual_threads=exact.",
      {
        median: quantile(0.5, "vmpulse_monitor_contention_duration_seconds"),
        "99th percentile": quantile(0.99, "vmpulse_monitor_contention_duration_seconds"),
      },
    ),
    graph(
      "Threads in Object.wait",
      "short",
      "The mean number of waiting threads, by class. Idle threads are included, so this is not contention.",
      { "{{class}}": top(rate("vmpulse_monitor_wait_seconds_total"), "class") },
    ),
  ],
  "Lock reservation": [
    graph(
      "Reservation enabled",
      "short",
      "1 if locks can be biased to a thread. HotSpot has this up to JDK 17.",
      { enabled: `max(${gauge("vmpulse_lock_reservation_enabled")})` },
    ),
    graph(
      "Revocations",
      "ops",
      "Lock reservations of single objects revoked per second, by class.",
      { "{{class}}": top(rate("vmpulse_lock_reservation_revocations_total"), "class") },
    ),
    graph(
      "Bulk operations",
      "ops",
      "How often all the reservations of a class are rebiased or revoked at once.",
      {
        "{{op}} {{class}}": top(
          rate("vmpulse_lock_reservation_bulk_operations_total"),
          "op, class",
        ),
      },
    ),
  ],
  JNI: [
    graph(
      "Live handles",
      "short",
      "JNI handles not yet deleted, by the library that created them. A line that only rises is a leak.",
      { "{{library}} {{kind}}": top(gauge("vmpulse_jni_live_handles"), "library, kind") },
    ),
    graph(
      "Handles created",
      "ops",
      "JNI handles created per second, by library. Local handles need the agent's jni_locals option.",
      { "{{library}} {{kind}}": top(rate("vmpulse_jni_handle_creations_total"), "library, kind") },
    ),
    graph(
      "Handles deleted",
      "ops",
      "JNI handles deleted per second, by the library that created them.",
      {
        "{{library}} {{kind}}": top(rate("vmpulse_jni_handle_deletions_total"), "library, kind"),
      },
    ),
  ],
  Exceptions: [
    graph(
      "Exception sites",
      "ops",
      "Exceptions per second, by where they are made and their class, estimated from samples. Those that the runtime catches itself are left out.",
      {
        "{{place}} {{class}}": topPlaces(
          rate("vmpulse_estimated_exceptions_total", 'scope!="runtime"'),
          "class",
        ),
      },
    ),
    graph(
      "Exceptions",
      "ops",
      "Exceptions per second, by class. Unless the VM counts every throw, these are captured stack traces, of which there is about one per exception.",
      { "{{class}}": top(exceptionRate(), "class") },
    ),
    graph(
      "Stack depth",
      "short",
      "The number of frames in a captured stack trace. Deeper traces take longer to capture.",
      {
        mean: `${sum(rate("vmpulse_stack_trace_depth_sum"))} / ${sum(rate("vmpulse_stack_trace_depth_count"))}`,
        "most ever": `max(${gauge("vmpulse_stack_trace_max_depth")})`,
      },
    ),
  ],
  Allocation: [
    graph(
      "Bytes by site",
      "Bps",
      "Bytes allocated per second, by the method that allocates them, estimated from samples.",
      { "{{place}}": topPlaces(rate("vmpulse_estimated_site_allocated_bytes_total")) },
    ).span(24),
    graph(
      "Bytes by class",
      "Bps",
      "Bytes allocated per second, estimated from samples. A JVM needs JDK 11 or later, or JDK 25 if it has virtual threads.",
      {
        "{{class}}": top(rate("vmpulse_estimated_allocated_bytes_total"), "class"),
      },
    ),
    graph(
      "Objects by class",
      "ops",
      "Objects allocated per second, estimated from samples. A JVM needs JDK 11 or later, or JDK 25 if it has virtual threads.",
      {
        "{{class}}": top(rate("vmpulse_estimated_allocated_objects_total"), "class"),
      },
    ),
    graph(
      "Bytes by pool",
      "Bps",
      "Bytes allocated per second, as read after each collection. The old generation's line is mostly promotion.",
      { "{{pool}}": sum(rate("jvm_memory_pool_allocated_bytes_total"), "pool") },
    ),
  ],
};
