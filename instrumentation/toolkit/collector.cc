#include <vmpulse/collector.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "format/catalog.h"
#include "toolkit/declare_table.h"
#include "toolkit/declared.h"
#include "writer/api/updates.h"
#include "writer/base/clock.h"
#include "writer/writer.h"

namespace {

namespace catalog = vmpulse::catalog;

using catalog::Declared;
using vmpulse::segment::AddSharedInteger;
using vmpulse::segment::AddSharedReal;
using vmpulse::segment::Axis;
using vmpulse::segment::SteadyNs;
using vmpulse::segment::Table;
using vmpulse::segment::Writer;
using vmpulse::toolkit::DeclareTable;

constexpr size_t kKinds = catalog::collection_kind_values.size();
constexpr size_t kSpaces = catalog::space_values.size();
constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

static_assert(kSpaces <= std::extent_v<decltype(vmpulse_collection::survivors_)>);

struct Survivors {
  vmpulse_gauge objects;
  vmpulse_gauge bytes;
  vmpulse_gauge ratio;
};

}  // namespace

// All series are looked up in advance. Whatever a collector may never report is a gauge or a table,
// because those are absent until they are used. Everything is counted in shared cells, because
// finding a thread's own shard may call malloc.
struct vmpulse_collector {
  vmpulse_counter collections;
  vmpulse_counter pauses;
  vmpulse_fractional_counter pause_seconds;
  vmpulse_fractional_counter mutator_seconds;
  std::array<vmpulse_histogram, 2> pause_durations;
  vmpulse_gauge last_pause;
  vmpulse_maximum longest_pause;
  const Table* roots;
  const Table* marked_objects;
  const Table* moved_objects;
  const Table* moved_bytes;
  const Table* space_collections;
  std::array<Survivors, kSpaces> survivors;
};

namespace {

std::array<std::atomic<vmpulse_collector*>, kKinds> collectors{};

// The time at which the last pause ended. During a pause, it is minus the time at which that began.
std::atomic<int64_t> last_change_ns = 0;

static_assert(int{VMPULSE_COLLECTION_MINOR} == int{VMPULSE_PAUSE_MINOR} &&
              int{VMPULSE_COLLECTION_MAJOR} == int{VMPULSE_PAUSE_MAJOR} &&
              int{VMPULSE_COLLECTION_FALLBACK} == int{VMPULSE_PAUSE_FALLBACK} && kKinds == 4);

vmpulse_collector LookUp(vmpulse_collection_kind kind) {
  const auto pause = static_cast<vmpulse_pause_kind>(kind);
  const std::array axes{Axis{nullptr, VMPULSE_WORKER_CAP + 1, true},
                        Axis{&catalog::collection_kind_values[kind], 1},
                        Axis{catalog::space_values.data(), kSpaces}};
  vmpulse_collector collector{
      vmpulse_gc_collections_total(kind),
      vmpulse_gc_pauses_total(pause),
      vmpulse_gc_pause_seconds_total(pause),
      vmpulse_mutator_seconds_total(),
      {vmpulse_gc_pause_duration_seconds(), vmpulse_gc_fine_pause_duration_seconds()},
      vmpulse_gc_last_pause_seconds(pause),
      vmpulse_gc_max_pause_seconds(pause),
      DeclareTable(Declared<catalog::vmpulse_gc_root_references_total>(), {&axes.front(), 1}),
      DeclareTable(Declared<catalog::vmpulse_gc_marked_objects_total>(), axes),
      DeclareTable(Declared<catalog::vmpulse_gc_moved_objects_total>(), axes),
      DeclareTable(Declared<catalog::vmpulse_gc_moved_bytes_total>(), axes),
      DeclareTable(Declared<catalog::vmpulse_gc_space_collections_total>(), {&axes.back(), 1}),
      {}};
  for (size_t number = 0; number < kSpaces; ++number) {
    const auto space = static_cast<vmpulse_space>(number);
    collector.survivors[number] = {vmpulse_gc_surviving_objects(kind, space),
                                   vmpulse_gc_surviving_bytes(kind, space),
                                   vmpulse_gc_survival_ratio(kind, space)};
  }
  return collector;
}

double Seconds(int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

const vmpulse_collector* CollectorOf(const vmpulse_collection* collection) {
  return collection == nullptr ? nullptr : collection->collector_;
}

// C allows any integer in an enum.
bool Accept(size_t space) {
  if (space >= kSpaces) Writer::Instance().CountIgnoredAmount();
  return space < kSpaces;
}

size_t Row(unsigned worker) { return std::min<unsigned>(worker, VMPULSE_WORKER_CAP); }

void Add(const Table* table, size_t index, uint64_t amount) {
  if (table != nullptr && amount != VMPULSE_UNKNOWN)
    Writer::Instance().AddShared(*table, index, amount);
}

double RealOf(uint64_t number) {
  return number == VMPULSE_UNKNOWN ? kNoValue : static_cast<double>(number);
}

}  // namespace

vmpulse_collector* vmpulse_collector_get(vmpulse_collection_kind kind) {
  if (static_cast<size_t>(kind) >= kKinds) {
    errno = EINVAL;
    return nullptr;
  }
  vmpulse_collector* known = collectors[kind].load();
  if (known != nullptr) return known;
  void* memory = malloc(sizeof(vmpulse_collector));
  if (memory == nullptr) return nullptr;
  auto* made = new (memory) vmpulse_collector(LookUp(kind));
  if (collectors[kind].compare_exchange_strong(known, made)) return made;
  free(memory);
  return known;
}

vmpulse_collection vmpulse_collection_begin(vmpulse_collector* collector) {
  if (collector == nullptr) return {};
  const int64_t now = SteadyNs();
  int64_t since = last_change_ns.exchange(-now);
  // In a forked child, the mutator's time starts when the counts were reset.
  const int64_t zeroed = Writer::Instance().zeroed_at_ns();
  if (std::abs(since) < zeroed) since = zeroed;
  if (since > 0 && since < now) {
    AddSharedReal(collector->mutator_seconds.cell_, Seconds(now - since));
  }
  return {collector, now, 0, {}};
}

void vmpulse_collection_change_kind(vmpulse_collection* collection, vmpulse_collector* collector) {
  if (CollectorOf(collection) != nullptr && collector != nullptr)
    collection->collector_ = collector;
}

void vmpulse_collection_roots(const vmpulse_collection* collection, unsigned worker,
                              uint64_t references) {
  if (const vmpulse_collector* collector = CollectorOf(collection)) {
    Add(collector->roots, Row(worker), references);
  }
}

void vmpulse_collection_marked(const vmpulse_collection* collection, unsigned worker,
                               vmpulse_space space, uint64_t objects) {
  const vmpulse_collector* collector = CollectorOf(collection);
  if (collector == nullptr || !Accept(space)) return;
  Add(collector->marked_objects, Row(worker) * kSpaces + space, objects);
}

void vmpulse_collection_moved(const vmpulse_collection* collection, unsigned worker,
                              vmpulse_space space, uint64_t objects, uint64_t bytes) {
  const vmpulse_collector* collector = CollectorOf(collection);
  if (collector == nullptr || !Accept(space)) return;
  Add(collector->moved_objects, Row(worker) * kSpaces + space, objects);
  Add(collector->moved_bytes, Row(worker) * kSpaces + space, bytes);
}

void vmpulse_collection_survivors(vmpulse_collection* collection, vmpulse_space space,
                                  uint64_t bytes_before, uint64_t objects, uint64_t bytes) {
  const vmpulse_collector* collector = CollectorOf(collection);
  if (collector == nullptr || !Accept(space)) return;
  const uint64_t bit = uint64_t{1} << space;
  if ((collection->spaces_ & bit) == 0) Add(collector->space_collections, space, 1);
  collection->spaces_ |= bit;
  collection->survivors_[space] = {bytes_before, objects, bytes};
}

void vmpulse_collection_end_step(vmpulse_collection* collection) {
  if (CollectorOf(collection) == nullptr) return;
  const vmpulse_collector& collector = *std::exchange(collection->collector_, nullptr);
  const int64_t now = SteadyNs();
  last_change_ns = now;

  const double seconds = Seconds(now - collection->began_ns_);
  AddSharedInteger(collector.pauses.cell_, 1);
  AddSharedReal(collector.pause_seconds.cell_, seconds);
  for (const vmpulse_histogram durations : collector.pause_durations) {
    if (durations.buckets_ == nullptr) continue;
    AddSharedInteger(vmpulse_bucket_cell_(durations, seconds), 1);
    AddSharedReal(durations.cell_, seconds);
  }
  vmpulse_gauge_set(collector.last_pause, seconds);
  vmpulse_maximum_observe(collector.longest_pause, seconds);
}

void vmpulse_collection_end(vmpulse_collection* collection) {
  const vmpulse_collector* collector = CollectorOf(collection);
  if (collector == nullptr) return;
  vmpulse_collection_end_step(collection);
  AddSharedInteger(collector->collections.cell_, 1);

  for (size_t space = 0; space < kSpaces; ++space) {
    const auto [before, objects, bytes] = collection->survivors_[space];
    const bool was_collected = (collection->spaces_ >> space & 1) != 0;
    const Survivors& gauges = collector->survivors[space];
    vmpulse_gauge_set(gauges.objects, was_collected ? RealOf(objects) : kNoValue);
    vmpulse_gauge_set(gauges.bytes, was_collected ? RealOf(bytes) : kNoValue);
    vmpulse_gauge_set(gauges.ratio, before > 0 ? RealOf(bytes) / RealOf(before) : kNoValue);
  }
}
