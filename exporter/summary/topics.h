// What a summary shows, and which families it comes from. `vmpulse top`, the VM's page and
// `vmpulse report` all follow these two tables, so a new figure or topic takes one row.
#ifndef VMPULSE_SUMMARY_TOPICS_H_
#define VMPULSE_SUMMARY_TOPICS_H_

#include <array>
#include <cmath>
#include <string_view>

#include "format/vocabulary.h"
#include "summary/units.h"

namespace vmpulse::summary {

// Some series of one family.
struct Selection {
  const vmpulse_family_spec* family = nullptr;
  std::string_view label;  // If it is set, only the series that have this value count.
  std::string_view value;
  bool is_count = false;  // Of a histogram, the count and not the sum.
};

// A figure or a topic takes the first of these that has any series.
using Selections = std::array<Selection, 3>;

inline constexpr double kNever = HUGE_VAL;

// One number about the whole VM. That of a counter is its rate.
struct FigureSpec {
  std::string_view key;  // In JSON.
  std::string_view title;
  Unit unit;
  double notable;  // It is highlighted from this value on.
  Selections from;
  Selections limit;
  std::string_view zero_if_probe;  // While the agent runs this probe, no series means 0.
};

// A ranking of the parts of a program.
struct Topic {
  std::string_view key;
  std::string_view title;
  Unit unit;
  double least;    // A smaller row is left out, unless it grows.
  double notable;  // For a topic that is ranked by growth, this is the least growth that counts.
  Selections from;
  bool is_ranked_by_growth = false;
  bool has_shares = false;
};

inline constexpr double kMebibyte = 1 << 20;

// clang-format off
inline constexpr auto kFigures = std::to_array<FigureSpec>({
    {"cpu", "CPU", Unit::kCores, kNever, {{{&vocabulary::vmpulse_process_cpu_seconds_total}}}},
    {"heap", "Heap", Unit::kBytes, kNever,
     {{{&vocabulary::jvm_memory_used_bytes, "area", "heap"},
       {&vocabulary::vmpulse_hotspot_last_gc_heap_used_bytes}, {&catalog::vmpulse_heap_used_bytes}}},
     {{{&vocabulary::jvm_memory_max_bytes, "area", "heap"}, {&catalog::vmpulse_heap_max_bytes}}}},
    {"memory", "Memory", Unit::kBytes, kNever,
     {{{&vocabulary::vmpulse_process_resident_memory_bytes}}}},
    {"pauses", "Pauses", Unit::kRatio, 0.1,
     {{{&catalog::vmpulse_gc_pause_seconds_total}, {&catalog::vmpulse_gc_pause_duration_seconds}}}},
    {"blocked", "Blocked", Unit::kCount, 1, {{{&catalog::vmpulse_blocked_threads}}}, {}, "sites"},
    {"exceptions", "Exceptions", Unit::kPerSecond, 100,
     {{{&catalog::vmpulse_exceptions_thrown_total},
       {.family = &catalog::vmpulse_stack_trace_depth, .is_count = true}}}, {}, "exceptions"},
    {"instructions", "Opcodes", Unit::kPerSecond, kNever,
     {{{&catalog::vmpulse_opcode_executions_total}}}},
});

// If there is too little room, notable topics come first, and then the earlier ones.
inline constexpr auto kTopics = std::to_array<Topic>({
    {"deadlocked", "Deadlocked", Unit::kThreads, 1, 1, {{{&catalog::vmpulse_deadlocked_threads}}}},
    {"out_of_memory", "Out of memory", Unit::kCount, 1, 1,
     {{{&catalog::vmpulse_out_of_memory_errors_total}}}},
    {"waiters", "Waits for lock", Unit::kThreads, 0.01, 1,
     {{{&catalog::vmpulse_blocked_threads}, {&catalog::vmpulse_contention_site_seconds_total},
       {&catalog::vmpulse_monitor_contended_seconds_total}}}},
    {"holders", "Holds lock", Unit::kThreads, 0.01, 0.5,
     {{{&catalog::vmpulse_lock_holder_seconds_total}}}},
    {"resource_waits", "Waits for pool", Unit::kThreads, 0.05, 5,
     {{{&catalog::vmpulse_resource_wait_seconds_total}}}},
    {"pinned", "Pins carrier", Unit::kThreads, 0.01, 0.5,
     {{{&catalog::vmpulse_virtual_thread_pinned_seconds_total}}}},
    {"exceptions", "Throws", Unit::kPerSecond, 0.05, 100,
     {{{&catalog::vmpulse_estimated_exceptions_total}, {&catalog::vmpulse_exceptions_thrown_total},
       {&catalog::vmpulse_stack_trace_captures_total}}}},
    {"busy", "Burns CPU", Unit::kCores, 0.01, 0.01,
     {{{&catalog::vmpulse_estimated_busy_seconds_total}}}},
    {"opcodes", "Opcodes", Unit::kPerSecond, 0, kNever,
     {{{&catalog::vmpulse_opcode_executions_total}}}, false, true},
    {"hot_methods", "Hot methods", Unit::kPerSecond, 0, kNever,
     {{{&catalog::vmpulse_method_events_total, "point", "entry"}}}, false, true},
    {"hot_loops", "Hot loops", Unit::kPerSecond, 0, kNever,
     {{{&catalog::vmpulse_method_events_total, "point", "backedge"}}}, false, true},
    {"heap", "Holds heap", Unit::kBytes, 4 * kMebibyte, 2 * kMebibyte,
     {{{&catalog::vmpulse_estimated_live_bytes}}}, true},
    {"direct_memory", "Direct memory", Unit::kBytes, 4 * kMebibyte, kMebibyte,
     {{{&catalog::vmpulse_estimated_direct_bytes}}}, true},
    {"threads", "Starts threads", Unit::kCount, 20, 5, {{{&catalog::vmpulse_site_threads}}}, true},
    {"class_loaders", "Class loaders", Unit::kCount, 20, 5,
     {{{&catalog::vmpulse_site_class_loaders}, {&catalog::vmpulse_class_loaders}}}, true},
    {"jni_handles", "JNI handles", Unit::kCount, 100, 10,
     {{{&catalog::vmpulse_jni_live_handles}}}, true},
    {"cpu_by_pool", "CPU by pool", Unit::kCores, 0.01, kNever,
     {{{&catalog::vmpulse_thread_pool_cpu_seconds_total}}}},
    {"allocation", "Allocates", Unit::kBytesPerSecond, kMebibyte / 8, kNever,
     {{{&catalog::vmpulse_estimated_site_allocated_bytes_total},
       {&catalog::vmpulse_estimated_allocated_bytes_total},
       {&catalog::vmpulse_allocated_bytes_total}}}},
});
// clang-format on

// Whether a summary reads the family of this name.
bool IsSummarised(std::string_view family);

// Whether the agent estimates the family from samples.
bool IsSampledByAgent(const vmpulse_family_spec& family);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_TOPICS_H_
