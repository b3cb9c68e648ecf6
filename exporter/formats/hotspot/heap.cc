#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "format/vocabulary.h"
#include "formats/hotspot/mappings.h"

namespace vmpulse::hotspot {
namespace {

namespace own = vocabulary;

using Bytes = std::optional<int64_t>;

constexpr int kYoung = 0;
constexpr int kOld = 1;
constexpr int64_t kNoLimit = -1;

struct Usage {
  Bytes used;
  Bytes committed;
  Bytes max;
};

// Returns false if the sizes contradict each other, because HotSpot has updated only some of them.
bool IsConsistent(const Usage& usage) {
  const auto is_at_most = [](Bytes low, Bytes high) {
    return !low || !high || high == kNoLimit || *low <= *high;
  };
  return is_at_most(usage.used, usage.committed) && is_at_most(usage.used, usage.max) &&
         is_at_most(usage.committed, usage.max);
}

struct PoolNames {
  Collector collector;
  std::string_view eden;
  std::string_view survivor;
  std::string_view old;
};

constexpr std::array kPoolNames = std::to_array<PoolNames>({
    {Collector::kSerial, "Eden Space", "Survivor Space", "Tenured Gen"},
    {Collector::kParNew, "Par Eden Space", "Par Survivor Space", "Tenured Gen"},
    {Collector::kParallel, "PS Eden Space", "PS Survivor Space", "PS Old Gen"},
    {Collector::kCms, "Par Eden Space", "Par Survivor Space", "CMS Old Gen"},
    {Collector::kG1, "G1 Eden Space", "G1 Survivor Space", "G1 Old Gen"},
});

// Up to JDK 17, G1 adds a few bytes to each capacity so that jstat never divides by zero.
Bytes Unpadded(Bytes capacity) { return capacity ? Bytes(*capacity / 4096 * 4096) : std::nullopt; }

Usage Space(const PerfCounters& counters, int generation, int space) {
  const auto field = [&](std::string_view name) {
    return counters.Level(fmt::format("sun.gc.generation.{}.space.{}.{}", generation, space, name));
  };
  return {field("used"), Unpadded(field("capacity")), Unpadded(field("maxCapacity"))};
}

// The beans show only the survivor space that holds the survivors, and the file does not say which
// of the two that is. In the middle of a collection both hold objects, and some are copies.
Usage OccupiedSurvivor(const Usage& first, const Usage& second, Collector collector) {
  if (collector == Collector::kG1 || (first.used == 0 && second.used > 0)) return second;
  if (second.used == 0 && first.used > 0) return first;
  return {first.used == 0 && second.used == 0 ? Bytes(0) : std::nullopt,
          first.committed == second.committed ? first.committed : std::nullopt, first.max};
}

// How much of the young generation the beans leave out of Parallel's maximum heap. With adaptive
// sizing it is the largest size of a survivor space. Without, it is a survivor space's fixed size.
Bytes ParallelReserve(const PerfCounters& counters, const Usage& survivor, Bytes young_max) {
  const auto [options, is_complete] = counters.ReadOptions();
  const size_t last = options.rfind("UseAdaptiveSizePolicy ");
  if (last != std::string::npos && last > 0 && options[last - 1] == '-') return survivor.committed;
  // A third of the young generation is the adaptive default.
  const bool has_default_ratio = survivor.max && young_max && *survivor.max > *young_max / 4;
  return is_complete || has_default_ratio ? survivor.max : std::nullopt;
}

// The maximum heap of a collector with fixed generations, unless more than that is committed.
Bytes MaxOfGenerations(const PerfCounters& counters, Collector collector, const Usage& survivor,
                       const Usage& old) {
  // From JDK 26, Serial's eden may take all of its generation but the smallest survivor space.
  constexpr int64_t kSmallestSerialSpace = 64 << 10;
  const Bytes young_max = counters.Level("sun.gc.generation.0.maxCapacity");
  Bytes reserve = survivor.max;
  if (collector == Collector::kParallel) {
    reserve = ParallelReserve(counters, survivor, young_max);
  } else if (counters.JavaVersion() >= 26) {
    reserve = kSmallestSerialSpace;
  }
  return Difference(Sum(young_max, old.max), reserve);
}

// G1 moves regions between its spaces, and writes the generations' sizes after those of the spaces.
// Until the two agree, a sum of the spaces may count regions twice.
bool AreG1SizesSettled(const PerfCounters& counters, Bytes young, Bytes old) {
  return Unpadded(counters.Level("sun.gc.generation.0.capacity")) == young &&
         Unpadded(counters.Level("sun.gc.generation.1.capacity")) == old;
}

void PutPool(std::string_view name, const Usage& usage, MetricBuilder& out) {
  out.Put(own::jvm_memory_pool_used_bytes, usage.used, {name});
  out.Put(own::jvm_memory_pool_committed_bytes, usage.committed, {name});
  out.Put(own::jvm_memory_pool_max_bytes, usage.max, {name});
}

void PutHeap(const Usage& usage, MetricBuilder& out) {
  out.Put(own::jvm_memory_used_bytes, usage.used, {"heap"});
  out.Put(own::jvm_memory_committed_bytes, usage.committed, {"heap"});
  out.Put(own::jvm_memory_max_bytes, usage.max, {"heap"});
}

// Adds a value that only collections update. It is zero before the first, and is then left out.
void PutAsOfLastCollection(const vmpulse_family_spec& family, Bytes bytes, MetricBuilder& out) {
  if (bytes > 0) out.Put(family, bytes);
}

void MapGenerations(const PerfCounters& counters, const PoolNames& pools, MetricBuilder& out) {
  const Usage first = Space(counters, kYoung, 1);
  const Usage second = Space(counters, kYoung, 2);
  Usage eden = Space(counters, kYoung, 0);
  Usage survivor = OccupiedSurvivor(first, second, pools.collector);
  Usage old = Space(counters, kOld, 0);
  for (Usage* pool : {&eden, &survivor, &old}) {
    if (!IsConsistent(*pool)) pool->used = pool->committed = std::nullopt;
  }
  Usage heap = {Sum(Sum(eden.used, survivor.used), old.used),
                Sum(Sum(eden.committed, survivor.committed), old.committed), old.max};

  if (pools.collector == Collector::kG1) {
    eden.max = survivor.max = kNoLimit;  // each generation may take the whole heap
    // G1 counts whole regions, so it reports 0 until the first region is full.
    if (heap.used == 0) heap.used = eden.used = survivor.used = old.used = std::nullopt;
    if (!AreG1SizesSettled(counters, Sum(eden.committed, survivor.committed), old.committed)) {
      heap.used = heap.committed = std::nullopt;
    }
  } else {
    heap.max = MaxOfGenerations(counters, pools.collector, survivor, old);
    if (pools.collector == Collector::kParallel) {
      // The bean gives what is committed if that is more, which may depend on the survivor space.
      const Bytes most =
          Sum(Sum(eden.committed, std::max(first.committed, second.committed)), old.committed);
      if (heap.max && heap.committed) {
        heap.max = std::max(heap.max, heap.committed);
      } else if (!most || most > heap.max) {
        heap.max.reset();
      }
      eden.max.reset();  // the beans' maximum changes with the survivor spaces
      survivor.max = survivor.committed;
    }
    // One thread updates both the clock and the use of these spaces. From JDK 25 there is no such
    // thread, so the use is as of the last collection.
    if (!counters.Level("sun.os.hrt.ticks")) {
      PutAsOfLastCollection(own::vmpulse_hotspot_last_gc_heap_used_bytes, heap.used, out);
      heap.used = eden.used = survivor.used = old.used = std::nullopt;
    }
  }
  PutHeap(heap, out);
  PutPool(pools.eden, eden, out);
  PutPool(pools.survivor, survivor, out);
  PutPool(pools.old, old, out);
}

}  // namespace

void MapHeap(const PerfCounters& counters, Collector collector, MetricBuilder& out) {
  PutAsOfLastCollection(own::vmpulse_hotspot_last_gc_metaspace_used_bytes,
                        counters.Level("sun.gc.metaspace.used"), out);
  if (!counters.IsKnownJdk()) return;
  const Usage whole = Space(counters, kOld, 0);
  const auto* pools = std::ranges::find(kPoolNames, collector, &PoolNames::collector);
  if (pools != kPoolNames.end()) {
    MapGenerations(counters, *pools, out);
  } else if (collector == Collector::kZ) {
    const Bytes young = Space(counters, kYoung, 0).used.value_or(0);
    PutAsOfLastCollection(own::vmpulse_hotspot_last_gc_heap_used_bytes, Sum(young, whole.used),
                          out);
    PutHeap({.max = whole.max}, out);
  } else if (collector == Collector::kShenandoah) {
    PutHeap({.used = whole.used, .max = whole.max}, out);  // its capacity is not what is committed
  }
}

}  // namespace vmpulse::hotspot
