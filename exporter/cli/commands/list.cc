#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/deadline.h"
#include "cli/output.h"
#include "discovery/filter.h"
#include "discovery/inventory.h"
#include "discovery/watchdog.h"
#include "formats/hotspot/unseen_jvms.h"
#include "formats/segment/deleted_segments.h"
#include "model/snapshot/snapshot.h"
#include "summary/history.h"

namespace vmpulse::cli {
namespace {

// Only more hung paths than a Watchdog can skip make the command take this long.
constexpr std::chrono::seconds kLongestList(60);

using VmRow = std::array<std::string, 8>;

// Shortens a container runtime's id as `docker ps` does.
std::string ShortId(const std::string& container_id) {
  if (container_id.empty()) return "-";
  return container_id.starts_with("ns-") ? container_id : container_id.substr(0, 12);
}

std::string AgentOf(const Vm& vm) {
  if (!vm.is_jvm) return "-";
  return vm.HasAgent() ? "yes" : "no";
}

std::string VmTable(const std::vector<ListedVm>& vms) {
  const double now = summary::Moment::Now().since_epoch;
  std::vector<VmRow> rows = {
      {"VM", "PID", "CONTAINER", "STATE", "UPTIME", "AGENT", "SERIES", "FILES"}};
  for (const ListedVm& entry : vms) {
    const Vm& vm = entry.vm;
    const std::optional<double> uptime = vm.UptimeAt(now);
    rows.push_back({Printable(vm.name), vm.pid, ShortId(vm.container_id),
                    std::string(StateOf(entry)), uptime ? summary::SpellDuration(*uptime) : "-",
                    AgentOf(vm), std::to_string(entry.series),
                    Printable(fmt::format("{}", fmt::join(vm.files, " ")))});
  }
  std::array<size_t, std::tuple_size_v<VmRow>> widths{};
  for (const VmRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), row.at(i).size());
  }
  std::string text;
  for (const VmRow& row : rows) {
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

// What /proc tells of the VMs that a search did not find.
struct UnseenVms {
  std::vector<std::string> jvms;
  std::vector<std::string> deleted_segments;
};

// This is a Watchdog's job.
UnseenVms ExplainUnseenVms(const std::vector<Process>& processes, const Inventory& inventory) {
  UnseenVms unseen;
  for (const Process process : processes) {
    std::optional<Process::Status> status;
    TryProcReads(process, "", [&] { status = process.ReadStatus(); });
    if (!status) continue;
    const bool is_found = inventory.HasFileOfJvm(process, *status);
    const auto add = [process](std::vector<std::string>& lines,
                               const std::optional<std::string>& explanation) {
      if (explanation) lines.push_back(fmt::format("pid {}: {}", process.pid(), *explanation));
    };
    TryProcReads(process, "maps", [&] {
      add(unseen.deleted_segments, ExplainDeletedSegment(process));
      if (!is_found) add(unseen.jvms, hotspot::ExplainUnseenJvm(process));
    });
  }
  return unseen;
}

class ListCommand final : public Command {
 public:
  void Define(CLI::App& app, Flags& flags) override {
    AddSearchFlags(app, flags);
    app.footer("Example:\n  vmpulse list --path.perfdata /mnt/app-tmp");
  }

  int Run(const Flags& flags) override {
    const config::Settings settings = flags.Resolve();
    std::optional<Deadline> deadline(
        std::in_place, kLongestList,
        fmt::format("the search has not ended within {} seconds. Look for a hung mount.",
                    kLongestList.count()));
    // The processes are listed first, so that a JVM which starts during the search is not taken for
    // an unseen one.
    const std::vector<Process> processes = Process::All();
    Inventory inventory;
    SearchResult result = inventory.Refresh(settings);
    const Snapshot snapshot(std::move(result.vms), FilterOf(settings));

    std::vector<std::string> warnings;
    for (const ListedVm& entry : snapshot.vms()) {
      for (const std::string& warning : Warnings(entry)) {
        warnings.push_back(fmt::format("{}: {}", Describe(entry.vm), warning));
      }
    }
    UnseenVms unseen;
    const std::vector<PathError> hung_processes =
        Watchdog().Run([&] { unseen = ExplainUnseenVms(processes, inventory); });
    std::set<std::string> errors;
    for (const PathError& error : result.errors) errors.insert(error.ToString());
    for (const PathError& error : hung_processes) errors.insert(error.ToString());
    deadline.reset();

    Print(snapshot.vms().empty() ? fmt::format("No VMs found. Searched {}.\n",
                                               Printable(DescribeSearch(settings.paths)))
                                 : VmTable(snapshot.vms()));
    Print(Section("Warnings", warnings) + Section("Cannot read", {errors.begin(), errors.end()}) +
          Section("Running VMs whose segment was deleted", unseen.deleted_segments) +
          Section("Running JVMs whose hsperfdata was not found", unseen.jvms));
    if (!unseen.jvms.empty())
      Print("\nThe agent needs no hsperfdata: see `vmpulse attach --help`.\n");
    return 0;
  }
};

}  // namespace

std::unique_ptr<Command> NewListCommand() { return std::make_unique<ListCommand>(); }

}  // namespace vmpulse::cli
