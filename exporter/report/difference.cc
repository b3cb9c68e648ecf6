#include "report/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "model/snapshot/vm_list.h"

namespace vmpulse::report {
namespace {

// Returns false if a count has fallen.
bool Subtract(FamilySum& now, FamilySum& before) {
  if (!Align(now, before)) return false;
  now.MarkOutOfRange(before.out_of_range);
  before.MarkOutOfRange(now.out_of_range);
  for (const auto& [labels, old] : before.series) {
    const auto series = now.series.find(labels);
    if (segment::IsLevel(now.type)) {
      if (now.type == Type::kGauge && series != now.series.end() && old.lowest == old.real &&
          std::isfinite(series->second.real - old.real)) {
        series->second.change = series->second.real - old.real;
      }
      // A maximum that has not risen says nothing of the time since.
      if (now.type == Type::kMaximum && series != now.series.end() &&
          series->second.real <= old.real) {
        now.series.erase(series);
      }
      continue;
    }
    if (series == now.series.end()) return false;
    SeriesSum& value = series->second;
    value.real -= old.real;
    if (value.real < 0) return false;
    for (size_t i = 0; i < old.counts.size(); ++i) {
      if (__builtin_sub_overflow(value.counts[i], old.counts[i], &value.counts[i])) return false;
    }
  }
  return true;
}

bool Subtract(VmSum& now, VmSum& before) {
  for (auto& [name, old] : before.families) {
    const auto family = now.families.find(name);
    if (family != now.families.end()) {
      if (!Subtract(family->second, old)) return false;
    } else if (!segment::IsLevel(old.type) && !now.left_out.contains(name)) {
      return false;
    }
  }
  for (const std::string& name : before.left_out) now.LeaveOut(name, "it was left out before");
  now.unpaired.merge(before.unpaired);
  return true;
}

// A family that was absent from only one of two readings has no difference that covers the time.
void LeaveOutIfAbsentOnce(const MetricSet& earlier, const MetricSet& later, VmSum& now) {
  for (const auto& [one, other] : {std::pair(&earlier, &later), std::pair(&later, &earlier)}) {
    for (const std::string_view name : one->absent_families) {
      if (std::ranges::count(other->absent_families, name) > 0) continue;
      now.LeaveOut(std::string(name), "the agent counted it for only a part of the time");
    }
  }
}

void DropIdle(VmSum& sum) {
  for (auto& [name, family] : sum.families) {
    if (segment::IsLevel(family.type)) continue;
    std::erase_if(family.series, [](const auto& series) {
      return series.second.real == 0 && series.second.Count() == 0;
    });
  }
  std::erase_if(sum.families, [](const auto& pair) { return pair.second.series.empty(); });
}

}  // namespace

Baseline::Baseline(std::span<const Vm> vms) : vms_(vms.begin(), vms.end()) {
  for (Vm& vm : vms_) {
    for (Vm::Part& part : vm.parts) part.metrics = &metrics_.emplace_back(*part.metrics);
    vm.readings = nullptr;  // They are borrowed, and no report has them.
    index_.Add(vm);
  }
}

ReportInput Baseline::Until(std::span<const Vm> vms, std::span<const Vm> new_vms,
                            const config::Settings& settings) const {
  const auto compare = [&] {
    return ReportInput{Kind::kComparison, Sum(vms, settings), Sum(vms_, settings)};
  };
  FileIndex present;
  for (const Vm& vm : vms) present.Add(vm);
  if (!std::ranges::all_of(vms_, [&](const Vm& vm) { return present.Has(vm); })) return compare();

  // Only files that were read both times are used. For any other, it is not known how much of its
  // counts came before the baseline.
  VmSum now;
  VmSum before;
  for (const Vm& vm : vms) {
    Vm later = vm;
    later.parts.clear();
    Vm earlier = later;
    for (const Vm::Part& part : vm.parts) {
      if (const MetricSet* old = index_.Find(vm, part)) {
        later.parts.push_back(part);
        earlier.parts.push_back({part.source, old});
        LeaveOutIfAbsentOnce(*old, *part.metrics, now);
      } else if (part.source != &kProcSource) {
        now.notes.insert(fmt::format("{}: {} is left out, because there is no earlier copy of it.",
                                     Describe(vm), part.source->description));
      }
    }
    if (later.parts.empty()) continue;
    now.Add(later, settings);
    before.Add(earlier, settings);
  }
  for (const Vm& vm : new_vms) now.Add(vm, settings);
  if (!Subtract(now, before)) {
    ReportInput input = compare();
    input.now.notes.insert("Some counts are lower than before: is that the later copy?");
    return input;
  }
  DropIdle(now);
  now.cost.reset();
  return {Kind::kDifference, std::move(now)};
}

VmSum Sum(std::span<const Vm> vms, const config::Settings& settings) {
  VmSum sum;
  for (const Vm& vm : vms) sum.Add(vm, settings);
  return sum;
}

}  // namespace vmpulse::report
