#include "model/roster.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace vmpulse {

bool Precedes(const Vm& a, const Vm& b) {
  if (a.liveness != b.liveness) return a.liveness < b.liveness;
  const auto age = [](const Vm& vm) { return std::tie(vm.seniority, vm.start_time, vm.files); };
  // Among the living the first comer stays. Among the dead the latest is the one of interest.
  return a.liveness == Liveness::kDead ? age(b) < age(a) : age(a) < age(b);
}

std::vector<RosterEntry> MakeRoster(std::vector<Vm> vms, const config::VmSettings& settings) {
  std::vector<RosterEntry> roster;
  roster.reserve(vms.size());
  for (Vm& vm : vms) {
    RosterEntry& entry = roster.emplace_back(RosterEntry{.vm = std::move(vm)});
    entry.vm.name = settings.Rename(entry.vm.name);
    if (!settings.filter.Accepts(entry.vm.name)) entry.standing = Standing::kExcluded;
    AppendLabel(entry.labels, "vm", entry.vm.name);
    AppendLabel(entry.labels, "pid", entry.vm.pid);
    AppendLabel(entry.labels, "container_id", entry.vm.container_id);
  }
  std::ranges::sort(roster, [](const RosterEntry& a, const RosterEntry& b) {
    return a.labels != b.labels ? a.labels < b.labels : Precedes(a.vm, b.vm);
  });

  RosterEntry* holder = nullptr;
  for (RosterEntry& entry : roster) {
    if (entry.standing != Standing::kServed) continue;
    if (holder == nullptr || holder->labels != entry.labels) {
      holder = &entry;
    } else {
      const bool is_dead = entry.vm.liveness == Liveness::kDead;
      entry.standing = is_dead ? Standing::kReplaced : Standing::kWithheld;
      std::optional<bool>& clean = holder->predecessor_clean_exit;
      if (entry.vm.clean_exit) clean = *entry.vm.clean_exit && clean != false;
    }
  }
  return roster;
}

std::string Describe(const Vm& vm) {
  if (vm.container_id.empty()) return fmt::format("{} (pid {})", vm.name, vm.pid);
  return fmt::format("{} (pid {} in container {})", vm.name, vm.pid, vm.container_id);
}

std::string_view StateOf(const RosterEntry& entry) {
  constexpr std::array<std::string_view, 4> kStandings = {"", "excluded", "replaced", "withheld"};
  if (entry.standing != Standing::kServed) return NameOf(kStandings, entry.standing);
  if (entry.vm.clean_exit) return *entry.vm.clean_exit ? "down (exited)" : "no clean exit";
  return NameOf(kLivenessNames, entry.vm.liveness);
}

std::vector<std::string> Warnings(const RosterEntry& entry) {
  std::vector<std::string> warnings;
  const auto dropped = [&entry](Drop drop) {
    return entry.dropped.at(static_cast<size_t>(drop)) > 0;
  };
  if (entry.standing == Standing::kWithheld) {
    warnings.push_back(
        fmt::format("{} is withheld because an earlier VM has the same labels. Give each VM its "
                    "own VMPULSE_NAME (a stock JVM's is read from /proc), share one PID namespace, "
                    "or give each container its own exporter.",
                    fmt::join(entry.vm.files, ", ")));
  }
  if (entry.standing == Standing::kServed && entry.vm.liveness == Liveness::kUnknown) {
    warnings.push_back(fmt::format("cannot tell whether it is alive: {}", entry.vm.why_unknown));
  }
  if (dropped(Drop::kLimit)) {
    warnings.emplace_back(
        "its newest series are over the limit and left out. Exclude families, or raise "
        "vms.series_limit.");
  }
  if (dropped(Drop::kConflict)) {
    warnings.push_back(
        fmt::format("series of {} are left out, because the name has two types or sets of "
                    "bounds, or two copies of the library set one gauge. Declare a family alike "
                    "everywhere, and set each gauge from one copy.",
                    entry.conflicting_family));
  }
  if (dropped(Drop::kInvalid)) {
    warnings.emplace_back(
        "a family with an invalid or reserved name, label or type is left out. Write segments "
        "with a libvmpulse no newer than the exporter.");
  }
  return warnings;
}

}  // namespace vmpulse
