#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "format/vocabulary.h"
#include "formats/hotspot/mappings.h"

namespace vmpulse::hotspot {
namespace {

namespace own = vocabulary;

constexpr int kCollectorSlots = 4;  // a JVM may leave some of the slots unused
constexpr int kOldestAge = 15;

enum class Counted { kCollections, kOnlyPauses };

// One of the JVM's sun.gc.collector.N groups. The names changed in JDK 17. Shenandoah's two are
// missing here because they count neither pauses nor cycles.
struct Activity {
  std::string_view name;
  std::string_view kind;
  Counted counts;
  std::string_view bean = {};  // the management bean that counts exactly the same, if any
  int bean_since = 0;
};

constexpr std::array kActivities = std::to_array<Activity>({
    {"Copy", "minor", Counted::kCollections, "Copy"},
    {"Serial young collection pauses", "minor", Counted::kCollections, "Copy"},
    {"MSC", "major", Counted::kCollections, "MarkSweepCompact"},
    {"Serial full collection pauses", "major", Counted::kCollections, "MarkSweepCompact"},

    {"PSScavenge", "minor", Counted::kCollections, "PS Scavenge"},
    {"Parallel young collection pauses", "minor", Counted::kCollections, "PS Scavenge"},
    {"PSMarkSweep", "major", Counted::kCollections, "PS MarkSweep"},
    {"PSParallelCompact", "major", Counted::kCollections, "PS MarkSweep"},
    {"Parallel full collection pauses", "major", Counted::kCollections, "PS MarkSweep"},

    {"PCopy", "minor", Counted::kCollections, "ParNew"},
    {"CMS", "major", Counted::kOnlyPauses},
    {"CMS stop-the-world phases", "concurrent", Counted::kOnlyPauses},

    {"G1 incremental collections", "minor", Counted::kCollections, "G1 Young Generation"},
    {"G1 young collection pauses", "minor", Counted::kCollections, "G1 Young Generation"},
    {"G1 stop-the-world full collections", "major", Counted::kCollections, "G1 Old Generation"},
    {"G1 full collection pauses", "major", Counted::kCollections, "G1 Old Generation"},
    {"G1 stop-the-world phases", "concurrent", Counted::kOnlyPauses},
    {"G1 concurrent cycle pauses", "concurrent", Counted::kOnlyPauses, "G1 Concurrent GC", 20},

    {"Z concurrent cycle pauses", "concurrent", Counted::kOnlyPauses, "ZGC Pauses", 17},
    {"ZGC minor collection pauses", "minor", Counted::kOnlyPauses, "ZGC Minor Pauses"},
    {"ZGC major collection pauses", "major", Counted::kOnlyPauses, "ZGC Major Pauses"},
});

struct Algorithm {
  Collector collector;
  std::string_view space;
  std::string_view name;
};

constexpr std::array kAlgorithms = std::to_array<Algorithm>({
    {Collector::kSerial, "nursery", "serial"},
    {Collector::kSerial, "mature", "serial"},
    {Collector::kParNew, "nursery", "parnew"},
    {Collector::kParNew, "mature", "serial"},
    {Collector::kParallel, "nursery", "parallel"},
    {Collector::kParallel, "mature", "parallel"},
    {Collector::kCms, "nursery", "parnew"},
    {Collector::kCms, "mature", "cms"},
    {Collector::kG1, "nursery", "g1"},
    {Collector::kG1, "mature", "g1"},
    {Collector::kZ, "nursery_and_mature", "zgc"},
    {Collector::kShenandoah, "nursery_and_mature", "shenandoah"},
});

constexpr std::array<std::pair<std::string_view, Collector>, 5> kPolicies = {{
    {"Copy:MSC", Collector::kSerial},
    {"ParNew:MSC", Collector::kParNew},
    {"ParScav:MSC", Collector::kParallel},
    {"ParNew:CMS", Collector::kCms},
    {"GarbageFirst", Collector::kG1},
}};

std::string CollectorCounter(int slot, std::string_view field) {
  return fmt::format("sun.gc.collector.{}.{}", slot, field);
}

bool IsUnderWay(const PerfCounters& counters, int slot) {
  return counters.Level(CollectorCounter(slot, "lastExitTime")) <
         counters.Level(CollectorCounter(slot, "lastEntryTime"));
}

void MapActivities(const PerfCounters& counters, MetricBuilder& out) {
  const int version = counters.JavaVersion();
  for (int slot = 0; slot < kCollectorSlots; ++slot) {
    const std::string name = counters.Text(CollectorCounter(slot, "name"));
    const auto* activity = std::ranges::find(kActivities, name, &Activity::name);
    if (activity == kActivities.end()) continue;
    // HotSpot counts a pause when it begins, and adds its time when it ends. The beans do both at
    // the end.
    const auto count =
        counters.Count(CollectorCounter(slot, "invocations"), IsUnderWay(counters, slot) ? 1 : 0);
    const auto seconds = counters.Seconds(CollectorCounter(slot, "time"));

    // Without a group of their own, the pauses of CMS's cycles are mixed in with its full ones.
    const bool mixed = name == "CMS" && counters.Text(CollectorCounter(2, "name")).empty();
    const std::string_view kind = mixed ? "unspecified" : activity->kind;
    out.Put(catalog::vmpulse_gc_pauses_total, count, {kind});
    out.PutReal(catalog::vmpulse_gc_pause_seconds_total, seconds, {kind});
    if (!counters.IsKnownJdk()) continue;
    if (activity->counts == Counted::kCollections) {
      out.Put(catalog::vmpulse_gc_collections_total, count, {kind});
    }
    if (!activity->bean.empty() && version >= activity->bean_since) {
      out.PutSummary(own::jvm_gc_collection_seconds, count, seconds, {activity->bean});
    }
  }
}

// The allocation buffers' sizes are in heap words.
std::optional<double> WordsAsBytes(std::optional<int64_t> words) {
  return words ? std::optional(static_cast<double>(*words) * sizeof(void*)) : std::nullopt;
}

void MapAllocationBuffers(const PerfCounters& counters, MetricBuilder& out) {
  // All are zero until the first collection fills them in.
  if (counters.Level("sun.gc.tlab.allocThreads").value_or(0) == 0) return;
  out.Put(own::vmpulse_hotspot_tlab_threads, counters.Level("sun.gc.tlab.allocThreads"));
  out.Put(own::vmpulse_hotspot_tlab_refills, counters.Level("sun.gc.tlab.fills"));
  out.Put(own::vmpulse_hotspot_tlab_slow_allocations, counters.Level("sun.gc.tlab.slowAlloc"));
  if (!counters.IsKnownJdk()) return;
  auto at_refill = counters.Level("sun.gc.tlab.refillWaste");
  if (!at_refill) {
    at_refill =
        Sum(counters.Level("sun.gc.tlab.slowWaste"), counters.Level("sun.gc.tlab.fastWaste"));
  }
  out.PutReal(own::vmpulse_hotspot_tlab_wasted_bytes, WordsAsBytes(at_refill), {"refill"});
  out.PutReal(own::vmpulse_hotspot_tlab_wasted_bytes,
              WordsAsBytes(counters.Level("sun.gc.tlab.gcWaste")), {"gc"});
}

// The bytes in eden before the last minor collection. HotSpot gives only the total size of the
// allocation buffers, so this returns nothing wherever that would be a different number.
std::optional<double> EdenBytesCollected(const PerfCounters& counters, Collector collector) {
  // Every collection rewrites the total, so the last one must be the minor one, and be over.
  if (IsUnderWay(counters, 0)) return std::nullopt;
  const auto minor_start = counters.Level(CollectorCounter(0, "lastEntryTime"));
  for (int slot = 1; slot < kCollectorSlots; ++slot) {
    if (counters.Level(CollectorCounter(slot, "lastEntryTime")) > minor_start) return std::nullopt;
  }
  // JDK 8's G1 counts each buffer at the size asked for, which can be half as much again. And the
  // total misses what is allocated outside the buffers.
  if ((collector == Collector::kG1 && counters.JavaVersion() < 11) ||
      counters.Level("sun.gc.tlab.slowAlloc") > counters.Level("sun.gc.tlab.fills")) {
    return std::nullopt;
  }
  const auto bytes = WordsAsBytes(counters.Level("sun.gc.tlab.alloc"));
  const auto eden = counters.Level("sun.gc.generation.0.space.0.capacity");
  if (collector == Collector::kG1 || !bytes || !eden) return bytes;
  // The other collectors run when eden is full, which gives a check.
  const double share = *bytes / static_cast<double>(*eden);
  return share > 0.9 && share < 1.1 ? bytes : std::nullopt;
}

void MapAgeTable(const PerfCounters& counters, Collector collector, MetricBuilder& out) {
  double total = 0;
  for (int age = 1; age <= kOldestAge; ++age) {
    const auto bytes = counters.Level(fmt::format("sun.gc.generation.0.agetable.bytes.{:02}", age));
    out.Put(catalog::vmpulse_gc_survivor_age_bytes, bytes, {std::to_string(age)});
    total += static_cast<double>(bytes.value_or(0));
  }
  if (!counters.IsKnownJdk()) return;

  // Age 1 is what survived from eden, unless some of that went straight to the old generation.
  const auto survived = counters.Level("sun.gc.generation.0.agetable.bytes.01");
  const auto room = counters.Level("sun.gc.policy.desiredSurvivorSize");
  if (!survived || !room || total == 0 || total > static_cast<double>(*room)) return;
  out.Put(catalog::vmpulse_gc_surviving_bytes, survived, {"minor", "nursery"});
  const auto collected = EdenBytesCollected(counters, collector);
  if (collected && *collected > static_cast<double>(*survived)) {
    out.PutReal(catalog::vmpulse_gc_survival_ratio, static_cast<double>(*survived) / *collected,
                {"minor", "nursery"});
  }
}

void MapSurvivors(const PerfCounters& counters, Collector collector, MetricBuilder& out) {
  if (counters.Level(CollectorCounter(0, "invocations")).value_or(0) == 0) return;
  out.Put(own::vmpulse_hotspot_tenuring_threshold,
          counters.Level("sun.gc.policy.tenuringThreshold"));
  if (collector != Collector::kParallel) {
    MapAgeTable(counters, collector, out);
    return;
  }
  if (!counters.IsKnownJdk()) return;
  // Parallel keeps no age table. These two stay at zero when its adaptive sizing is off.
  const auto survived =
      Sum(counters.Level("sun.gc.policy.survived"), counters.Level("sun.gc.policy.promoted"));
  if (survived > 0) out.Put(catalog::vmpulse_gc_surviving_bytes, survived, {"minor", "nursery"});
}

}  // namespace

Collector DetectCollector(const PerfCounters& counters) {
  const std::string policy = counters.Text("sun.gc.policy.name");
  for (const auto& [name, collector] : kPolicies) {
    if (policy == name) return collector;
  }
  if (counters.Text(CollectorCounter(1, "name")).starts_with("Shenandoah")) {
    return Collector::kShenandoah;
  }
  if (counters.Text(CollectorCounter(2, "name")).starts_with('Z')) return Collector::kZ;
  // JDK 11's ZGC names no collector. Only it and G1, which has a policy, call their space this.
  const bool is_z = counters.IsKnownJdk() && policy.empty() &&
                    counters.Text("sun.gc.generation.1.space.0.name") == "space";
  return is_z ? Collector::kZ : Collector::kUnknown;
}

void MapCollections(const PerfCounters& counters, Collector collector, MetricBuilder& out) {
  MapActivities(counters, out);
  MapAllocationBuffers(counters, out);
  MapSurvivors(counters, collector, out);
  for (const Algorithm& algorithm : kAlgorithms) {
    if (algorithm.collector != collector) continue;
    out.Put(catalog::vmpulse_gc_algorithm_info, 1, {algorithm.space, algorithm.name});
  }
  const std::string cause = counters.Text("sun.gc.lastCause");
  if (!cause.empty() && cause != "No GC") {
    out.Put(own::vmpulse_hotspot_last_gc_cause_info, 1, {cause});
  }
}

}  // namespace vmpulse::hotspot
