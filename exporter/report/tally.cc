#include "report/tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "format/family_spec.h"
#include "format/vocabulary.h"
#include "model/snapshot.h"
#include "report/averages.h"
#include "report/labels.h"

namespace vmpulse::report {
namespace {

constexpr std::string_view kRunPrefix = "vmpulse_run_";

void AddLabels(std::vector<std::string>& labels, const std::vector<std::string>& more) {
  for (const std::string& label : more) {
    if (std::ranges::count(labels, label) == 0) labels.push_back(label);
  }
}

void Reshape(Family& family, Type type, const std::vector<double>& bounds) {
  if (family.type == type && family.bounds == bounds) return;
  for (auto& [labels, value] : family.series) {
    if (family.type == Type::kCounter) {
      value = {.real = static_cast<double>(value.Count())};
    } else if (family.type == Type::kHistogram) {
      std::vector<uint64_t> counts(bounds.size() + 1);
      for (size_t i = 0, bucket = 0; i < value.counts.size(); ++i) {
        counts[bucket] += value.counts[i];
        if (bucket < bounds.size() && family.bounds[i] == bounds[bucket]) ++bucket;
      }
      value.counts = std::move(counts);
    }
  }
  family.type = type;
  family.bounds = bounds;
}

// In the catalog's order, which a merged family has lost.
std::vector<std::string> CatalogLabelsOf(const MetricFamily& source) {
  std::vector<std::string> labels;
  const vmpulse_family_spec* spec = catalog::Find(source.name());
  if (spec == nullptr) return labels;
  for (const vmpulse_label& label : segment::LabelsOf(*spec)) {
    if (std::ranges::count(source.label_names(), label.name) > 0) labels.emplace_back(label.name);
  }
  return labels;
}

// Nothing if a number is one that no sum of updates can be.
std::optional<Family> CopyOf(const Slice& slice) {
  const MetricFamily& source = *slice.family;
  const Type type = source.type();
  Family family{type, source.help(), CatalogLabelsOf(source), source.bounds(), {}};
  AddLabels(family.labels, source.label_names());

  for (const Series& series : source.series()) {
    if (series.ordinal >= slice.ordinal_limit) continue;
    const std::span cells(slice.cells + series.first_cell, source.cells_per_series());
    Value value;
    if (segment::IsLevel(type)) {
      value.real = value.lowest = segment::DecodeLevel(cells[0]);
      if (cells[0] == segment::kAbsent || std::isnan(value.real)) continue;
      if (type == Type::kInfo) value.real = value.lowest = 1;
    } else {
      const bool has_real = segment::FirstCellIsReal(type);
      const Value found{.real = has_real ? std::bit_cast<double>(cells[0]) : 0,
                        .counts = {cells.begin() + (has_real ? 1 : 0), cells.end()}};
      if (!value.Add(found, type)) return std::nullopt;
    }
    family.series.emplace_hint(family.series.end(), source.LabelsOf(series), std::move(value));
  }
  return family;
}

void AddFamily(Tally& tally, const std::string& name, Family family) {
  if (tally.left_out.contains(name)) return;
  const auto known = tally.families.find(name);
  if (known == tally.families.end()) {
    tally.families.emplace(name, std::move(family));
    return;
  }

  Family& sum = known->second;
  if (!Align(sum, family)) return tally.LeaveOut(name, "the VMs give it different types");
  sum.series.merge(family.series);  // leaves behind those that both have
  for (const auto& [labels, value] : family.series) {
    if (!sum.series.at(labels).Add(value, sum.type)) {
      return tally.LeaveOut(name, "its sum is too large");
    }
  }
}

// Whether family `a` has counted something for which `b` has no series.
bool HasMore(const Families& families, const char* a, const char* b) {
  const auto first = families.find(a);
  const auto second = families.find(b);
  if (first == families.end()) return false;
  return std::ranges::any_of(first->second.series, [&](const auto& series) {
    return (series.second.real != 0 || series.second.Count() != 0) &&
           (second == families.end() || !second->second.series.contains(series.first));
  });
}

void FindUnpaired(const Families& of_one_vm, std::set<std::string>& unpaired) {
  for (const auto& [amount, events] : kAverages) {
    if (HasMore(of_one_vm, amount.name, events.name) ||
        HasMore(of_one_vm, events.name, amount.name)) {
      unpaired.insert(amount.name);
    }
  }
  const char* pairs = catalog::vmpulse_opcode_pairs_total.name;
  if (of_one_vm.contains(pairs) !=
      of_one_vm.contains(catalog::vmpulse_opcode_executions_total.name)) {
    unpaired.insert(pairs);
  }
}

// What a saved run says of itself, for the last member. No filter of families applies to it.
void AddRunFacts(Tally& tally, const MetricSet& metrics) {
  Member& member = tally.members.back();
  for (const MetricFamily& family : metrics.families) {
    if (!family.name().starts_with(kRunPrefix)) continue;
    for (const Series& series : family.series()) {
      Labels labels = ParseLabels(family.LabelsOf(series));
      if (family.name() == vocabulary::vmpulse_run_note_info.name) {
        tally.notes.insert(fmt::format("In the run of {}: {}", member.name, labels["note"]));
      } else if (family.name() == vocabulary::vmpulse_run_unpaired_info.name) {
        tally.unpaired.insert(labels["family"]);
      } else if (family.name() == vocabulary::vmpulse_run_vms.name) {
        const double count = segment::DecodeLevel(metrics.cells[series.first_cell]);
        if (count >= 0 && count <= UINT32_MAX) member.run_vms = static_cast<uint32_t>(count);
      }
    }
  }
}

}  // namespace

size_t CountVms(const std::vector<Member>& members) {
  size_t count = 0;
  for (const Member& member : members) count += member.run_vms.value_or(1);
  return count;
}

uint64_t Value::Count() const { return std::accumulate(counts.begin(), counts.end(), uint64_t{0}); }

bool Value::Add(const Value& other, Type type) {
  if (segment::IsLevel(type)) {
    real = std::max(real, other.real);
    lowest = type == Type::kGauge ? std::min(lowest, other.lowest) : real;
    return true;
  }
  uint64_t total = Count();
  counts.resize(other.counts.size());
  for (size_t i = 0; i < counts.size(); ++i) {
    if (__builtin_add_overflow(total, other.counts[i], &total)) return false;
    counts[i] += other.counts[i];
  }
  real += other.real;
  return other.real >= 0 && std::isfinite(real);
}

std::optional<Value> TotalOf(const Family& family) {
  if (segment::IsLevel(family.type) || family.series.empty()) return std::nullopt;
  Value total;
  for (const auto& [labels, value] : family.series) {
    if (!total.Add(value, family.type)) return std::nullopt;
  }
  return total;
}

bool Align(Family& a, Family& b) {
  if (TypeName(a.type) != TypeName(b.type)) return false;
  const Type wider = segment::IsLevel(a.type) ? Type::kGauge : Type::kFractionalCounter;
  const Type type = a.type == b.type ? a.type : wider;
  std::vector<double> bounds;
  std::ranges::set_intersection(a.bounds, b.bounds, std::back_inserter(bounds));
  Reshape(a, type, bounds);
  Reshape(b, type, bounds);
  AddLabels(a.labels, b.labels);
  b.labels = a.labels;
  return true;
}

void Tally::Add(const Vm& vm, const config::Settings& settings) {
  Vm current = vm;
  // What /proc said of a process that has ended since is not its last word.
  std::erase_if(current.parts, [&vm](const Vm::Part& part) {
    return part.source == Source::kProcess && vm.liveness == Liveness::kDead;
  });
  config::Settings unlimited = settings;
  unlimited.vms.series_limit = SIZE_MAX;  // that limit is for Prometheus' sake
  const Snapshot snapshot({std::move(current)}, unlimited);

  const RosterEntry& entry = snapshot.roster().front();
  members.push_back({entry.vm.name, vm.pid, vm.container_id, std::string(StateOf(entry)),
                     vm.clean_exit == false});
  for (const std::string& warning : Warnings(entry)) {
    notes.insert(fmt::format("{}: {}", entry.vm.name, warning));
  }
  for (const Vm::Part& part : vm.parts) AddRunFacts(*this, *part.metrics);
  if (members.back().lacks_clean_exit && !members.back().run_vms &&
      snapshot.families().contains(vocabulary::vmpulse_agent_info.name)) {
    notes.insert(fmt::format(
        "{} shows no clean exit, so what the agent polls is as of its last poll.", entry.vm.name));
  }

  Families supplied;
  for (const auto& [name, slices] : snapshot.families()) {
    if (name.starts_with("vmpulse_vm_") || name.starts_with(kRunPrefix)) continue;
    std::optional<Family> family = CopyOf(slices.front());
    if (!family) {
      LeaveOut(std::string(name), "it has a number that is out of range");
    } else if (!family->series.empty()) {
      supplied.emplace(name, std::move(*family));
    }
  }
  FindUnpaired(supplied, unpaired);
  for (auto& [name, family] : supplied) AddFamily(*this, name, std::move(family));
}

void Tally::LeaveOut(const std::string& name, std::string_view cause) {
  notes.insert(fmt::format("{} is left out, because {}.", name, cause));
  left_out.insert(name);
  families.erase(name);
}

}  // namespace vmpulse::report
