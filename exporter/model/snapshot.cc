#include "model/snapshot.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "format/vocabulary.h"
#include "model/metric_builder.h"
#include "model/series_limit.h"

namespace vmpulse {
namespace {

size_t& Dropped(RosterEntry& entry, Drop drop) {
  return entry.dropped.at(static_cast<size_t>(drop));
}

MetricSet StatusOf(const RosterEntry& entry) {
  MetricBuilder builder;
  const Vm& vm = entry.vm;
  if (vm.liveness != Liveness::kUnknown) {
    builder.Put(vocabulary::vmpulse_vm_up, vm.liveness == Liveness::kAlive);
  }
  if (vm.start_time > 0) builder.PutReal(vocabulary::vmpulse_vm_start_time_seconds, vm.start_time);
  builder.Put(vocabulary::vmpulse_vm_clean_exit, vm.clean_exit);
  builder.Put(vocabulary::vmpulse_vm_predecessor_clean_exit, entry.predecessor_clean_exit);
  for (size_t drop = 0; drop < kDropNames.size(); ++drop) {
    if (entry.dropped.at(drop) == 0) continue;
    builder.Put(vocabulary::vmpulse_vm_dropped_series, entry.dropped.at(drop),
                {kDropNames.at(drop)});
  }
  return std::move(builder).Finish();
}

}  // namespace

Snapshot::Snapshot(std::vector<Vm> vms, const config::Settings& settings)
    : settings_(settings), roster_(MakeRoster(std::move(vms), settings.vms)) {
  // Names are claimed in order of precedence, and series are listed in the order of the roster.
  std::vector<size_t> order(roster_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, Precedes, [this](size_t i) -> const Vm& { return roster_[i].vm; });
  std::vector<std::vector<Slice>> slices(roster_.size());
  for (const size_t i : order) {
    if (roster_[i].standing == Standing::kServed) slices[i] = SlicesOf(roster_[i]);
  }

  for (size_t i = 0; i < roster_.size(); ++i) {
    if (roster_[i].standing != Standing::kServed) continue;
    for (const Slice& slice : slices[i]) families_[slice.family->name()].push_back(slice);
    AddOwned(StatusOf(roster_[i]), roster_[i].labels);
  }
}

void Snapshot::AddExporterMetrics(MetricSet metrics) { AddOwned(std::move(metrics), {}); }

void Snapshot::AddOwned(MetricSet metrics, std::string_view vm_labels) {
  const MetricSet& set = owned_.emplace_back(std::move(metrics));
  for (const MetricFamily& family : set.families) {
    if (Judge(family) == Verdict::kServe) {
      families_[family.name()].push_back({&family, set.cells.data(), vm_labels});
    }
  }
}

Snapshot::Verdict Snapshot::Judge(const MetricFamily& family) {
  const auto [known, is_new] = verdicts_[family.type()].try_emplace(family.name());
  if (!is_new) return known->second;
  if (!settings_.families.Accepts(family.name())) return known->second = Verdict::kExclude;
  const bool claimed = claims_.Claim(family.name(), family.type());
  return known->second = claimed ? Verdict::kServe : Verdict::kConflict;
}

std::vector<Contribution> Snapshot::Contributions(RosterEntry& entry) {
  std::vector<Contribution> contributions;
  for (const auto& [source, set, instance] : entry.vm.parts) {
    Dropped(entry, Drop::kInvalid) += set->invalid_series;
    for (const MetricFamily& family : set->families) {
      const Verdict verdict = family.series().empty() ? Verdict::kExclude : Judge(family);
      if (verdict == Verdict::kServe) contributions.push_back({source, &family, set});
      if (verdict == Verdict::kConflict) {
        Dropped(entry, Drop::kConflict) += family.series().size() * family.samples_per_series();
        entry.conflicting_family = family.name();
      }
    }
  }
  return contributions;
}

std::vector<Slice> Snapshot::SlicesOf(RosterEntry& entry) {
  std::vector<Contribution> contributions = Contributions(entry);
  const auto name = [](const Contribution& c) -> const std::string& { return c.family->name(); };
  std::ranges::stable_sort(contributions, {}, name);

  std::vector<Slice> slices;
  for (auto first = contributions.begin(); first != contributions.end();) {
    const auto end = std::ranges::upper_bound(first, contributions.end(), name(*first), {}, name);
    if (end == first + 1 && !first->family->has_duplicates()) {
      slices.push_back({first->family, first->set->cells.data(), entry.labels});
    } else {
      size_t dropped = 0;
      const MetricSet& merged = owned_.emplace_back(Merge({first, end}, dropped));
      slices.push_back({merged.families.data(), merged.cells.data(), entry.labels});
      Dropped(entry, Drop::kConflict) += dropped;
      if (dropped > 0) entry.conflicting_family = name(*first);
    }
    first = end;
  }

  const SeriesCount count = ApplySeriesLimit(slices, settings_.vms.series_limit);
  entry.series = count.kept;
  Dropped(entry, Drop::kLimit) = count.dropped;
  return slices;
}

}  // namespace vmpulse
