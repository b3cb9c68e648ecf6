#include "report/vm_sum.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "discovery/filter.h"
#include "format/family_spec.h"
#include "format/vocabulary.h"
#include "model/labels.h"
#include "model/snapshot/snapshot.h"
#include "report/averages.h"
#include "report/opcodes.h"

namespace vmpulse::report {
namespace {

constexpr std::string_view kRunPrefix = "vmpulse_run_";

void AddLabels(std::vector<std::string>& labels, const std::vector<std::string>& more) {
  for (const std::string& label : more) {
    if (std::ranges::count(labels, label) == 0) labels.push_back(label);
  }
}

void Reshape(FamilySum& family, Type type, const std::vector<double>& bounds) {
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

// Returns a standard family's label names in the catalog's order. Merging sorts them by name.
std::vector<std::string> CatalogLabelsOf(const MetricFamily& source) {
  std::vector<std::string> labels;
  const vmpulse_family_spec* spec = catalog::Find(source.name());
  if (spec == nullptr) return labels;
  for (const vmpulse_label& label : segment::LabelsOf(*spec)) {
    if (std::ranges::count(source.label_names(), label.name) > 0) labels.emplace_back(label.name);
  }
  return labels;
}

FamilySum CopyOf(const Slice& slice) {
  const MetricFamily& source = *slice.family;
  const Type type = source.type();
  FamilySum family{type, source.help(), CatalogLabelsOf(source), source.bounds(), {}};
  AddLabels(family.labels, source.label_names());

  slice.ForEachSeries([&](LabelsView labels, const Value& value) {
    if (std::holds_alternative<OutOfRange>(value)) family.out_of_range.insert(labels.ToMap());
    if (!HasNumbers(value)) return;
    const auto [real, counts] = NumbersOf(value);
    family.series.emplace_hint(
        family.series.end(), labels.ToMap(),
        SeriesSum{real, segment::IsLevel(type) ? real : 0, {counts.begin(), counts.end()}});
  });
  return family;
}

void AddFamily(VmSum& sum, const std::string& name, FamilySum family) {
  if (sum.left_out.contains(name)) return;
  const auto known = sum.families.find(name);
  if (known == sum.families.end()) {
    sum.families.emplace(name, std::move(family));
    return;
  }

  FamilySum& total = known->second;
  if (!Align(total, family)) return sum.LeaveOut(name, "the VMs give it different types");
  total.series.merge(family.series);  // the series that both have stay in `family`
  for (const auto& [labels, value] : family.series) {
    if (!total.series.at(labels).Add(value, total.type)) {
      return sum.LeaveOut(name, "its sum is too large");
    }
  }
  total.MarkOutOfRange(family.out_of_range);
}

// Whether family `a` has counted something for which `b` has no series.
bool HasMore(const FamilySums& families, const char* a, const char* b) {
  const auto first = families.find(a);
  const auto second = families.find(b);
  if (first == families.end()) return false;
  return std::ranges::any_of(first->second.series, [&](const auto& series) {
    return (series.second.real != 0 || series.second.Count() != 0) &&
           (second == families.end() || !second->second.series.contains(series.first));
  });
}

void FindUnpaired(const FamilySums& of_one_vm, std::set<std::string>& unpaired) {
  for (const auto& [amount, events] : kAverages) {
    if (HasMore(of_one_vm, amount.name, events.name) ||
        HasMore(of_one_vm, events.name, amount.name)) {
      unpaired.insert(amount.name);
    }
  }
  for (const char* pairs : {catalog::vmpulse_opcode_pairs_total.name,
                            catalog::vmpulse_opcode_adjacent_pairs_total.name}) {
    if (of_one_vm.contains(pairs) !=
        of_one_vm.contains(catalog::vmpulse_opcode_executions_total.name))
      unpaired.insert(pairs);
  }
}

// Returns the value of a family that has no labels, unless it is absent or can be no amount.
std::optional<double> AmountOf(const MetricSet& metrics, const vmpulse_family_spec& spec) {
  const auto family =
      std::ranges::find(metrics.families, std::string_view(spec.name), &MetricFamily::name);
  if (family == metrics.families.end() || family->series().empty()) return std::nullopt;
  const Value value = metrics.ValueOf(*family, family->series().front());
  const double* amount = std::get_if<double>(&value);
  return amount != nullptr && *amount >= 0 && *amount < 0x1p63 ? std::optional(*amount)
                                                               : std::nullopt;
}

// Reads the vmpulse_run_* families of a saved run, which is the last member. The configuration's
// filter of families does not apply to them.
void AddRunFacts(VmSum& sum, const MetricSet& metrics) {
  VmSummary& summary = sum.members.back();
  for (const MetricFamily& family : metrics.families) {
    if (!family.name().starts_with(kRunPrefix)) continue;
    for (const Series& series : family.series()) {
      Labels labels = family.LabelsOf(series).ToMap();
      if (family.name() == vocabulary::vmpulse_run_note_info.name) {
        sum.notes.insert(fmt::format("In the run of {}: {}", summary.name, labels["note"]));
      } else if (family.name() == vocabulary::vmpulse_run_unpaired_info.name) {
        sum.unpaired.insert(labels["family"]);
      } else if (family.name() == vocabulary::vmpulse_run_label_info.name) {
        summary.label = labels["label"];
      }
    }
  }
  const std::optional<double> count = AmountOf(metrics, vocabulary::vmpulse_run_vms);
  if (count && *count <= UINT32_MAX) summary.run_vms = static_cast<uint32_t>(*count);
}

// Times add up, and the peak is the highest. The VM is the last member.
void AddCost(VmSum& sum, const Vm& vm) {
  const std::optional<RunCost> others = sum.members.size() == 1 ? RunCost() : sum.cost;
  sum.cost.reset();
  for (const Vm::Part& part : vm.parts) {
    const auto wall = AmountOf(*part.metrics, vocabulary::vmpulse_run_wall_seconds);
    const auto cpu = AmountOf(*part.metrics, vocabulary::vmpulse_process_cpu_seconds_total);
    const auto peak = AmountOf(*part.metrics, vocabulary::vmpulse_run_peak_memory_bytes);
    if (!others || !wall || !cpu || !peak) continue;
    sum.cost = {others->wall_seconds + *wall, others->cpu_seconds + *cpu,
                std::max(others->peak_bytes, *peak)};
  }
}

}  // namespace

size_t CountVms(const std::vector<VmSummary>& members) {
  size_t count = 0;
  for (const VmSummary& summary : members) count += summary.run_vms.value_or(1);
  return count;
}

uint64_t SeriesSum::Count() const {
  return std::accumulate(counts.begin(), counts.end(), uint64_t{0});
}

bool SeriesSum::Add(const SeriesSum& other, Type type) {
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
  weight += other.weight;
  return std::isfinite(real);
}

void FamilySum::MarkOutOfRange(const std::set<Labels>& more) {
  out_of_range.insert(more.begin(), more.end());
  for (const Labels& unknown : out_of_range) series.erase(unknown);
}

std::optional<SeriesSum> TotalOf(const FamilySum& family) {
  if (segment::IsLevel(family.type) || family.series.empty() || !family.out_of_range.empty()) {
    return std::nullopt;
  }
  SeriesSum total;
  for (const auto& [labels, value] : family.series) {
    if (!total.Add(value, family.type)) return std::nullopt;
  }
  return total;
}

bool Align(FamilySum& a, FamilySum& b) {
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

void VmSum::Add(const Vm& vm, const config::Settings& settings) {
  Vm current = vm;
  current.readings = nullptr;  // They can neither be added up nor subtracted.
  // The figures from /proc of a dead VM are those of an earlier moment, and not its final ones.
  std::erase_if(current.parts, [&vm](const Vm::Part& part) {
    return part.source == &kProcSource && vm.liveness == Liveness::kDead;
  });
  SnapshotFilter filter = FilterOf(settings);
  filter.series_limit = SIZE_MAX;  // that limit is there to protect Prometheus
  filter.like_jmx_exporter = false;
  const Snapshot snapshot({std::move(current)}, std::move(filter));

  const ListedVm& entry = snapshot.vms().front();
  members.push_back({entry.vm.name, vm.pid, vm.container_id, std::string(StateOf(entry)),
                     vm.clean_exit == false});
  for (const std::string& warning : Warnings(entry)) {
    notes.insert(fmt::format("{}: {}", entry.vm.name, warning));
  }
  for (const Vm::Part& part : vm.parts) AddRunFacts(*this, *part.metrics);
  AddCost(*this, vm);
  const auto is_from_agent = [](const Vm::Part& part) { return part.metrics->is_from_agent; };
  if (members.back().lacks_clean_exit && std::ranges::any_of(vm.parts, is_from_agent)) {
    notes.insert(fmt::format(
        "{} shows no clean exit, so what the agent polls is as of its last poll.", entry.vm.name));
  }

  FamilySums supplied;
  for (const auto& [name, slices] : snapshot.families()) {
    if (name.starts_with("vmpulse_vm_") || name.starts_with(kRunPrefix)) continue;
    FamilySum family = CopyOf(slices.front());
    if (!family.series.empty() || !family.out_of_range.empty()) {
      supplied.emplace(name, std::move(family));
    }
  }
  FindUnpaired(supplied, unpaired);
  LabelOpcodes(supplied, vm, entry.vm.name);
  for (auto& [name, family] : supplied) AddFamily(*this, name, std::move(family));
}

void VmSum::LeaveOut(const std::string& name, std::string_view cause) {
  notes.insert(fmt::format("{} is left out, because {}.", name, cause));
  left_out.insert(name);
  families.erase(name);
}

}  // namespace vmpulse::report
