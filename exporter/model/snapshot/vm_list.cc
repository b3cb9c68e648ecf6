#include "model/snapshot/vm_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/enum_name.h"

namespace vmpulse {
namespace {

std::string OutOfRangeWarning(const ListedVm& entry) {
  constexpr size_t kMaxNames = 8;
  const std::span<const std::string> names = entry.out_of_range_families;
  return fmt::format(
      "{} series of {}{} {} left out for a value that is out of range, such as a sum that has "
      "overflowed to infinity. Check the amounts that the VM adds.",
      entry.out_of_range_series, fmt::join(names.first(std::min(names.size(), kMaxNames)), ", "),
      names.size() > kMaxNames ? " and other families" : "",
      entry.out_of_range_series == 1 ? "is" : "are");
}

void AddWarningsOfReadings(const ListedVm& entry, std::vector<std::string>& warnings) {
  const auto dropped = [&entry](DropReason drop) {
    return entry.dropped_readings.at(static_cast<size_t>(drop)) > 0;
  };
  if (dropped(DropReason::kLimit)) {
    warnings.emplace_back(
        "the largest families of its MBeans are cut, because they are over vms.series_limit or do "
        "not fit in the exporter's memory. Export fewer MBeans, or raise that limit.");
  }
  if (!entry.conflicting_reading.empty()) {
    warnings.push_back(fmt::format(
        "the MBeans' series of {} are left out, because another family uses that name. Give their "
        "rule another name.",
        entry.conflicting_reading));
  }
  if (dropped(DropReason::kConflict) && entry.vm.readings->repeated_series > 0) {
    warnings.emplace_back(
        "a series of its MBeans is left out, because an earlier one has the same name and labels. "
        "An empty label counts as none.");
  }
  if (dropped(DropReason::kInvalid)) {
    warnings.emplace_back(
        "a series of its MBeans is left out, because it is a negative counter, or has an invalid "
        "or reserved name or label.");
  }
}

}  // namespace

bool Precedes(const Vm& a, const Vm& b) {
  if (a.liveness != b.liveness) return a.liveness < b.liveness;
  const auto age = [](const Vm& vm) {
    return std::tie(vm.discovery_order, vm.start_time, vm.files);
  };
  // Of two live VMs, the one that was found first keeps its labels. Of two dead ones, the later one
  // is of more interest.
  return a.liveness == Liveness::kDead ? age(b) < age(a) : age(a) < age(b);
}

std::vector<ListedVm> ListVms(std::vector<Vm> vms, const SnapshotFilter& filter) {
  std::vector<ListedVm> list;
  list.reserve(vms.size());
  for (Vm& vm : vms) {
    ListedVm& entry = list.emplace_back(ListedVm{.vm = std::move(vm)});
    entry.vm.name = filter.rename_vm(entry.vm.name);
    if (!filter.accepts_vm(entry.vm.name)) entry.state = ServingState::kExcluded;
    entry.label_position = entry.label_store.Add(std::to_array<Label>(
        {{"vm", entry.vm.name}, {"pid", entry.vm.pid}, {"container_id", entry.vm.container_id}}));
  }
  std::ranges::sort(list, [](const ListedVm& a, const ListedVm& b) {
    const auto order = a.labels().text() <=> b.labels().text();
    return order != 0 ? order < 0 : Precedes(a.vm, b.vm);
  });

  ListedVm* served = nullptr;
  for (ListedVm& entry : list) {
    if (entry.state != ServingState::kServed) continue;
    if (served == nullptr || served->labels().text() != entry.labels().text()) {
      served = &entry;
    } else {
      const bool is_dead = entry.vm.liveness == Liveness::kDead;
      entry.state = is_dead ? ServingState::kReplaced : ServingState::kWithheld;
      std::optional<bool>& clean = served->predecessor_clean_exit;
      if (entry.vm.clean_exit) clean = *entry.vm.clean_exit && clean != false;
    }
  }
  return list;
}

std::string Describe(const Vm& vm) {
  if (vm.container_id.empty()) return fmt::format("{} (pid {})", vm.name, vm.pid);
  return fmt::format("{} (pid {} in container {})", vm.name, vm.pid, vm.container_id);
}

std::string_view StateOf(const ListedVm& entry) {
  constexpr std::array<std::string_view, 4> kStateNames = {"", "excluded", "replaced", "withheld"};
  if (entry.state != ServingState::kServed) return NameOf(kStateNames, entry.state);
  if (entry.vm.clean_exit) return *entry.vm.clean_exit ? "down (exited)" : "no clean exit";
  return NameOf(kLivenessNames, entry.vm.liveness);
}

std::vector<std::string> Warnings(const ListedVm& entry) {
  std::vector<std::string> warnings;
  const auto dropped = [&entry](DropReason drop) {
    const auto index = static_cast<size_t>(drop);
    return entry.dropped.at(index) > entry.dropped_readings.at(index);
  };
  if (entry.state == ServingState::kWithheld) {
    warnings.push_back(
        fmt::format("{} is withheld because an earlier VM has the same labels. Give each VM its "
                    "own VMPULSE_NAME (a stock JVM's is read from /proc), share one PID namespace, "
                    "or give each container its own exporter.",
                    fmt::join(entry.vm.files, ", ")));
  }
  if (entry.state == ServingState::kServed && entry.vm.liveness == Liveness::kUnknown) {
    warnings.push_back(fmt::format("cannot tell whether it is alive: {}", entry.vm.why_unknown));
  }
  if (dropped(DropReason::kLimit)) {
    warnings.emplace_back(
        "its newest series are over the limit and left out. Exclude families, or raise "
        "vms.series_limit.");
  }
  if (dropped(DropReason::kConflict)) {
    warnings.push_back(
        fmt::format("series of {} are left out, because the name has two types or sets of "
                    "bounds, or two copies of the library set one gauge. Declare a family alike "
                    "everywhere, and set each gauge from one copy.",
                    entry.conflicting_family));
  }
  if (entry.out_of_range_series > 0) warnings.push_back(OutOfRangeWarning(entry));
  AddWarningsOfReadings(entry, warnings);
  if (entry.state != ServingState::kServed) return warnings;

  bool has_invalid_family = false;
  for (const Vm::Part& part : entry.vm.parts) {
    has_invalid_family |= part.metrics->invalid_series > 0;
    warnings.insert(warnings.end(), part.metrics->warnings.begin(), part.metrics->warnings.end());
  }
  if (has_invalid_family) {
    warnings.emplace_back(
        "a family with an invalid or reserved name, label or type is left out. Write segments "
        "with a libvmpulse no newer than the exporter.");
  }
  return warnings;
}

}  // namespace vmpulse
