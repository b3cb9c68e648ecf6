#include "discovery/containers.h"

#include <fmt/format.h>

#include <utility>

#include "common/text.h"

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
    const Process::FileSystemView view = process.FileSystem();
    if (view.first == 0 || view == own) continue;
    const auto stat = process.ReadStat();
    if (!stat || !stat->has_memory) continue;  // gone, or a thread of the kernel

    const Program program{process.pid(), stat->start_ticks, stat->environment_address.value_or(0)};
    const auto known =
        stat->environment_address ? known_folders_.find(program) : known_folders_.end();
    const Folders& folders = seen[program] =
        known != known_folders_.end() ? known->second : FoldersInEnvironment(process);
    Container& container = by_view.try_emplace(view, Container{process, {}}).first->second;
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
