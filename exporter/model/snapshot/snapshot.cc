#include "model/snapshot/snapshot.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "format/vocabulary.h"
#include "model/metric_builder.h"
#include "model/snapshot/bare_process.h"
#include "model/snapshot/contradictions.h"
#include "model/snapshot/reading_groups.h"
#include "model/snapshot/series_limit.h"

namespace vmpulse {
namespace {

size_t& Dropped(ListedVm& entry, DropReason drop) {
  return entry.dropped.at(static_cast<size_t>(drop));
}

// Whether a server must leave out the agent's copy of a total. The copy stands still once its probe
// is off. And an earlier server may have read a later value, from /proc or hsperfdata, of a VM that
// this one found dead. Prometheus would take the lower copy for a reset of the counter.
bool IsOutOfDate(const MetricFamily& family, const MetricSet& set, const Vm& vm,
                 double serving_since) {
  const auto total = std::ranges::find(set.polled_totals, family.name(), &PolledTotal::family);
  return total != set.polled_totals.end() &&
         (!total->is_still_polled || (vm.was_found_dead && vm.start_time < serving_since));
}

bool IsHidden(const MetricFamily& family, const Vm& vm, const SnapshotFilter& filter) {
  const bool is_of_jvm = family.name().starts_with("jvm_");
  if (is_of_jvm && vm.readings != nullptr && vm.readings->hides_jvm_families) return true;
  return filter.like_jmx_exporter && vm.liveness == Liveness::kDead &&
         segment::IsLevel(family.type()) && (is_of_jvm || family.name().starts_with("process_"));
}

// No output has a series whose value is out of range, so it counts as dropped.
void CountOutOfRange(const Slice& slice, ListedVm& entry) {
  if (!segment::FirstCellIsReal(slice.family->type())) return;
  size_t count = 0;
  slice.ForEachSeries([&count](LabelsView /*labels*/, const Value& value) {
    count += std::holds_alternative<OutOfRange>(value) ? 1 : 0;
  });
  if (count == 0) return;
  entry.out_of_range_series += count;
  entry.out_of_range_families.push_back(slice.family->name());
  entry.series -= count * slice.family->samples_per_series();
  Dropped(entry, DropReason::kInvalid) += count * slice.family->samples_per_series();
}

// The vmpulse_vm_* families.
MetricSet StatusOf(const ListedVm& entry) {
  MetricBuilder builder;
  const Vm& vm = entry.vm;
  if (vm.liveness != Liveness::kUnknown) {
    builder.Put(vocabulary::vmpulse_vm_up, vm.liveness == Liveness::kAlive);
  }
  if (vm.start_time > 0) builder.PutReal(vocabulary::vmpulse_vm_start_time_seconds, vm.start_time);
  builder.Put(vocabulary::vmpulse_vm_clean_exit, vm.clean_exit);
  builder.Put(vocabulary::vmpulse_vm_predecessor_clean_exit, entry.predecessor_clean_exit);
  for (size_t drop = 0; drop < kDropReasonNames.size(); ++drop) {
    if (entry.dropped.at(drop) == 0) continue;
    builder.Put(vocabulary::vmpulse_vm_dropped_series, entry.dropped.at(drop),
                {kDropReasonNames.at(drop)});
  }
  return std::move(builder).Finish();
}

}  // namespace

Snapshot::Snapshot(std::vector<Vm> vms, SnapshotFilter filter)
    : filter_(std::move(filter)), vms_(ListVms(std::move(vms), filter_)) {
  // The VMs claim family names in order of precedence, but are written in the order of their
  // labels.
  std::vector<size_t> order(vms_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, Precedes, [this](size_t i) -> const Vm& { return vms_[i].vm; });
  std::vector<std::vector<Slice>> slices(vms_.size());
  for (const size_t i : order) {
    if (vms_[i].state == ServingState::kServed) slices[i] = SlicesOf(vms_[i]);
  }

  for (const std::vector<Slice>& of_vm : slices) {
    for (const Slice& slice : of_vm) families_[slice.family->name()].push_back(slice);
  }
  readings_ = GroupReadings(vms_, families_, filter_);
  for (const ListedVm& entry : vms_) {
    if (entry.state == ServingState::kServed) AddOwned(StatusOf(entry), entry.labels());
  }
}

void Snapshot::AddExporterMetrics(MetricSet metrics) { AddOwned(std::move(metrics), {}); }

void Snapshot::AddOwned(MetricSet metrics, LabelsView vm_labels) {
  const MetricSet& set = owned_.emplace_back(std::move(metrics));
  for (const MetricFamily& family : set.families) {
    if (Decide(family) == Decision::kServe) {
      families_[family.name()].push_back({&family, &set, vm_labels});
    }
  }
}

Snapshot::Decision Snapshot::Decide(const MetricFamily& family) {
  const auto [known, is_new] = decisions_[family.type()].try_emplace(family.name());
  if (!is_new) return known->second;
  if (!filter_.accepts_family(family.name())) return known->second = Decision::kExclude;
  const bool claimed = family.is_documented() || claims_.Claim(family.name(), family.type());
  return known->second = claimed ? Decision::kServe : Decision::kConflict;
}

void Snapshot::Contribute(const Contribution& offer, ListedVm& entry,
                          std::vector<Contribution>& contributions) {
  const MetricFamily& family = *offer.family;
  if (family.series().empty() || IsHidden(family, entry.vm, filter_)) return;
  const Decision decision = Decide(family);
  if (decision == Decision::kServe) contributions.push_back(offer);
  if (decision == Decision::kConflict) {
    Dropped(entry, DropReason::kConflict) += family.series().size() * family.samples_per_series();
    entry.conflicting_family = family.name();
  }
}

std::vector<Contribution> Snapshot::Contributions(ListedVm& entry) {
  std::vector<Contribution> contributions;
  const auto add_owned = [&](const Source* source, MetricSet metrics) {
    const MetricSet& set = owned_.emplace_back(std::move(metrics));
    for (const MetricFamily& family : set.families) {
      Contribute({source, &family, &set}, entry, contributions);
    }
  };
  for (const auto& [source, set, instance] : entry.vm.parts) {
    Dropped(entry, DropReason::kInvalid) += set->invalid_series;
    for (const MetricFamily& family : set->families) {
      if (std::ranges::count(set->absent_families, family.name()) > 0) continue;
      const std::optional<double>& since = filter_.serving_since;
      if (since && IsOutOfDate(family, *set, entry.vm, *since)) continue;
      Contribute({source, &family, set}, entry, contributions);
      if (!filter_.like_jmx_exporter) continue;
      if (auto copy = BareCopyOf(family, *set)) add_owned(source, *std::move(copy));
    }
  }
  if (filter_.like_jmx_exporter) add_owned(&kProcSource, BareStartTimeOf(entry.vm));
  return contributions;
}

std::vector<Slice> Snapshot::SlicesOf(ListedVm& entry) {
  std::vector<Contribution> contributions = Contributions(entry);
  const auto name = [](const Contribution& c) -> const std::string& { return c.family->name(); };
  std::ranges::stable_sort(contributions, {}, name);

  std::vector<Slice> slices;
  for (auto first = contributions.begin(); first != contributions.end();) {
    const auto end = std::ranges::upper_bound(first, contributions.end(), name(*first), {}, name);
    if (const Contribution* winner = SoleWinner({first, end})) {
      slices.push_back({winner->family, winner->metrics, entry.labels()});
    } else {
      size_t dropped = 0;
      const MetricSet& merged = owned_.emplace_back(Merge({first, end}, dropped));
      slices.push_back({merged.families.data(), &merged, entry.labels()});
      Dropped(entry, DropReason::kConflict) += dropped;
      if (dropped > 0) entry.conflicting_family = name(*first);
    }
    first = end;
  }
  LeaveOutContradictions(slices, owned_);

  const SeriesCount count = ApplySeriesLimit(slices, filter_.series_limit);
  entry.series = count.kept;
  Dropped(entry, DropReason::kLimit) = count.dropped;
  for (const Slice& slice : slices) CountOutOfRange(slice, entry);
  return slices;
}

}  // namespace vmpulse
