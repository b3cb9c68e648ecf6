#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/output.h"
#include "model/snapshot.h"
#include "sources/hotspot/unseen_jvms.h"
#include "sources/inventory.h"

namespace vmpulse::cli {
namespace {

using Row = std::array<std::string, 6>;

// A runtime's id as far as `docker ps` shows it.
std::string ShortId(const std::string& container_id) {
  if (container_id.empty()) return "-";
  return container_id.starts_with("ns-") ? container_id : container_id.substr(0, 12);
}

std::string Table(const std::vector<RosterEntry>& roster) {
  std::vector<Row> rows = {{"VM", "PID", "CONTAINER", "STATE", "SERIES", "FILES"}};
  for (const RosterEntry& entry : roster) {
    const Vm& vm = entry.vm;
    rows.push_back({Printable(vm.name), vm.pid, ShortId(vm.container_id),
                    std::string(StateOf(entry)), std::to_string(entry.series),
                    Printable(fmt::format("{}", fmt::join(vm.files, " ")))});
  }
  std::array<size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), row.at(i).size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i + 1 < row.size(); ++i)
      text += fmt::format("{:{}}  ", row.at(i), widths.at(i));
    text += row.back() + "\n";
  }
  return text;
}

std::string Section(std::string_view title, std::vector<std::string> lines) {
  if (lines.empty()) return {};
  std::ranges::sort(lines);
  std::string text = fmt::format("\n{}:\n", title);
  for (const std::string& line : lines) text += fmt::format("  {}\n", Printable(line));
  return text;
}

}  // namespace

int List(const Flags& flags) {
  const config::Settings settings = flags.Resolve();
  // Listed first, so that a JVM which starts during the search is not taken for an unseen one.
  const std::vector<Process> processes = Process::All();
  Inventory inventory;
  Findings findings = inventory.Refresh(settings);
  const Snapshot snapshot(std::move(findings.vms), settings);

  std::vector<std::string> warnings;
  for (const RosterEntry& entry : snapshot.roster()) {
    for (const std::string& warning : Warnings(entry)) {
      warnings.push_back(fmt::format("{}: {}", Describe(entry.vm), warning));
    }
  }
  std::vector<std::string> problems;
  problems.reserve(findings.problems.size());
  for (const Problem& problem : findings.problems) problems.push_back(problem.ToString());
  std::vector<std::string> unseen;
  for (const Process& process : processes) {
    if (inventory.HasFileOfJvm(process)) continue;
    if (const auto explanation = hotspot::ExplainUnseenJvm(process)) {
      unseen.push_back(fmt::format("pid {}: {}", process.pid(), *explanation));
    }
  }

  Print(snapshot.roster().empty()
            ? fmt::format("No VMs found. Searched {}.\n", Printable(DescribeSearch(settings.paths)))
            : Table(snapshot.roster()));
  Print(Section("Warnings", warnings) + Section("Cannot read", problems) +
        Section("Running JVMs whose hsperfdata was not found", unseen));
  if (!unseen.empty()) Print("\nThe agent needs no hsperfdata: see `vmpulse attach --help`.\n");
  return 0;
}

}  // namespace vmpulse::cli
