#include "discovery/containers.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "common/text.h"
#include "discovery/watchdog.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxFoldersPerFormat = 64;

std::array<std::string, kFormats.size()> FoldersInEnvironment(const Process& process) {
  std::array<std::string, kFormats.size()> folders;
  for (size_t row = 0; row < kFormats.size(); ++row) {
    const char* variable = kFormats.at(row).format().properties().search.folder_variable;
    if (variable != nullptr) folders.at(row) = process.Variable(variable);
  }
  return folders;
}

}  // namespace

std::vector<Container> ContainerFinder::Find() {
  const Process::FileSystemView own = Process::Self().FileSystem();
  std::map<Process::FileSystemView, Container> by_view;
  std::map<Program, Folders> seen;
  for (const Process& process : Process::All()) {
    Process::FileSystemView view;
    std::optional<Process::Stat> stat;
    TryProcReads(process, "", [&] {
      view = process.FileSystem();
      if (view.first != 0 && view != own) stat = process.ReadStat();
    });
    if (!stat || !stat->has_memory) continue;

    const Folders folders = FoldersOf(process, *stat, view.first, seen);
    Container& container =
        by_view.try_emplace(view, Container{process, view.first, {}}).first->second;
    for (size_t row = 0; row < folders.size(); ++row) {
      std::set<std::string>& all = container.folders.at(row);
      if (folders.at(row).starts_with('/') && all.size() < kMaxFoldersPerFormat) {
        all.insert(folders.at(row));
      }
    }
  }
  known_folders_ = std::move(seen);

  std::vector<Container> containers;
  containers.reserve(by_view.size());
  for (auto& [view, container] : by_view) containers.push_back(std::move(container));
  return containers;
}

ContainerFinder::Folders ContainerFinder::FoldersOf(const Process& process,
                                                    const Process::Stat& stat,
                                                    uint64_t mount_namespace,
                                                    std::map<Program, Folders>& seen) const {
  const Program program{process.pid(), stat.start_ticks, stat.environment_address.value_or(0)};
  if (const auto known = known_folders_.find(program); known != known_folders_.end()) {
    return seen[program] = known->second;
  }
  Folders folders;
  const bool was_read =
      TryProcReads(process, "environ", [&] { folders = FoldersInEnvironment(process); },
                   {PathGroup::Kind::kProcessesOfContainer, mount_namespace});
  // Without the address, nothing would show that the process has executed another program.
  if (was_read && stat.environment_address) seen[program] = folders;
  return folders;
}

std::string ContainerIdOf(const Process& process) {
  const std::string cgroups = process.Read("cgroup").value_or("");
  const std::string own_cgroups = Process::Self().Read("cgroup").value_or("");
  const std::string_view id = ContainerIdInCgroups(cgroups);
  if (!id.empty() && id != ContainerIdInCgroups(own_cgroups)) return std::string(id);
  const uint64_t pids = process.Namespace("pid");
  return pids == 0 || pids == Process::Self().Namespace("pid") ? "" : fmt::format("ns-{}", pids);
}

// Docker, containerd, CRI-O and podman all put it in the path: .../ID or .../docker-ID.scope.
std::string_view ContainerIdInCgroups(std::string_view cgroups) {
  std::string_view id;
  for (const std::string_view word : Split(cgroups, "/-.:\n")) {
    if (word.size() == 64 && word.find_first_not_of("0123456789abcdef") == std::string_view::npos) {
      id = word;
    }
  }
  return id;
}

}  // namespace vmpulse
