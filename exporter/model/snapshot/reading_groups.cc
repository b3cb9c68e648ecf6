#include "model/snapshot/reading_groups.h"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>

#include "model/snapshot/name_claims.h"
#include "model/snapshot/reading_limit.h"
#include "model/snapshot/series_limit.h"

namespace vmpulse {
namespace {

using OtherFamilies = std::map<std::string_view, std::vector<Slice>>;
using TakenNames = std::unordered_set<std::string>;

void DropReadings(ListedVm& entry, DropReason reason, size_t count) {
  entry.dropped.at(static_cast<size_t>(reason)) += count;
  entry.dropped_readings.at(static_cast<size_t>(reason)) += count;
}

TakenNames NamesTakenBy(const OtherFamilies& families) {
  TakenNames taken;
  for (const auto& [name, slices] : families) {
    for (std::string& claimed : ClaimedNames(name, slices.front().family->type())) {
      taken.insert(std::move(claimed));
    }
  }
  return taken;
}

bool CanJoin(const ReadingFamily& family, const ListedVm& entry, const std::vector<Slice>& slices) {
  const auto is_of_this_vm = [&entry](const Slice& slice) {
    return slice.vm_labels.text() == entry.labels().text();
  };
  return TypeName(slices.front().family->type()) ==
             (family.kind == ReadingKind::kCounter ? "counter" : "gauge") &&
         std::ranges::none_of(slices, is_of_this_vm);
}

std::vector<ReadingSlice> ReadingSlicesOf(ListedVm& entry, const OtherFamilies& families,
                                          const TakenNames& taken, const SnapshotFilter& filter) {
  const Readings& readings = *entry.vm.readings;
  DropReadings(entry, DropReason::kInvalid, readings.invalid_series);
  DropReadings(entry, DropReason::kConflict, readings.repeated_series);
  DropReadings(entry, DropReason::kLimit, readings.series_without_room);

  // An untyped reading is more often a level than a total, so it goes with the gauges.
  const bool only_counters = filter.like_jmx_exporter && entry.vm.liveness == Liveness::kDead;
  std::vector<ReadingSlice> slices;
  for (const ReadingFamily& family : readings.families) {
    if (only_counters && family.kind != ReadingKind::kCounter) continue;
    if (!filter.accepts_family(family.name)) continue;
    const auto other = families.find(family.name);
    if (other != families.end() ? CanJoin(family, entry, other->second)
                                : !taken.contains(family.name)) {
      slices.push_back({&family, &entry, family.series_count});
    } else {
      DropReadings(entry, DropReason::kConflict, family.series_count);
      entry.conflicting_reading = family.name;
    }
  }
  CutLargestFamilies(slices, {filter.series_limit - entry.series, kMaxBytesPerVm},
                     filter.constant_labels);
  return slices;
}

void CountReadings(const ReadingSlice& slice) {
  size_t out_of_range = 0;
  if (slice.family->kind == ReadingKind::kCounter) {
    slice.ForEachSeries([&](std::span<const LabelId> /*labels*/, std::optional<double> value) {
      out_of_range += value && slice.IsOutOfRange(*value) ? 1 : 0;
    });
  }
  slice.entry->series += slice.count - out_of_range;
  DropReadings(*slice.entry, DropReason::kInvalid, out_of_range);
  DropReadings(*slice.entry, DropReason::kLimit, slice.family->series_count - slice.count);
}

// In OpenMetrics a counter x_total also takes the names x and x_created. If another family has one
// of those, the counter is served as untyped, which takes no name but its own.
void SettleCounters(ReadingGroups& groups, const OtherFamilies& families, TakenNames taken) {
  for (auto& [name, group] : groups) {
    if (group.kind != ReadingKind::kCounter || families.contains(name)) continue;
    const std::vector<std::string> claimed = ClaimedNames(name, Type::kCounter);
    const auto is_taken = [&, own = name](const std::string& other) {
      return other != own && (taken.contains(other) || groups.contains(other));
    };
    if (std::ranges::any_of(claimed, is_taken)) {
      group.kind = ReadingKind::kUntyped;
    } else {
      taken.insert(claimed.begin(), claimed.end());
    }
  }
}

}  // namespace

ReadingGroups GroupReadings(std::span<ListedVm> vms, const OtherFamilies& families,
                            const SnapshotFilter& filter) {
  const auto has_readings = [](const ListedVm& entry) {
    return entry.state == ServingState::kServed && entry.vm.readings != nullptr;
  };
  if (std::ranges::none_of(vms, has_readings)) return {};

  TakenNames taken = NamesTakenBy(families);
  std::vector<ReadingSlice> of_living;
  std::vector<ReadingSlice> of_dead;
  for (ListedVm& entry : vms) {
    if (!has_readings(entry)) continue;
    std::ranges::copy(
        ReadingSlicesOf(entry, families, taken, filter),
        std::back_inserter(entry.vm.liveness == Liveness::kDead ? of_dead : of_living));
  }

  // The dead get only the room that the living leave.
  ReadingGroups groups;
  size_t room = filter.room_for_readings;
  for (const std::span<ReadingSlice> slices : {std::span(of_living), std::span(of_dead)}) {
    room -= CutLargestFamilies(slices, {SIZE_MAX, room}, filter.constant_labels).bytes;
    for (const ReadingSlice& slice : slices) {
      CountReadings(slice);
      const ReadingKind kind = slice.family->kind;
      ReadingGroup& group =
          groups.try_emplace(slice.family->name, ReadingGroup{kind}).first->second;
      if (group.kind != kind) group.kind = ReadingKind::kUntyped;
      group.slices.push_back(slice);
    }
  }
  SettleCounters(groups, families, std::move(taken));
  return groups;
}

}  // namespace vmpulse
