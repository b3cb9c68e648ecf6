#include "sources/containers.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>
#include <utility>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxSegmentFolders = 64;

// For kernels before 5.6, which cannot confine a link to a root: follows none.
UniqueFd OpenWithoutLinks(UniqueFd folder, const std::string& path) {
  for (const std::string_view name : Split(path, "/")) {
    errno = ELOOP;
    if (name == "..") return {};
    folder = UniqueFd(openat(folder.get(), std::string(name).c_str(), kFolderFlags | O_NOFOLLOW));
    if (!folder) break;
  }
  return folder;
}

}  // namespace

std::vector<Container> ContainerFinder::Find() {
  const Process::FileSystemView own = Process::Self().FileSystem();
  std::map<Process::FileSystemView, Container> by_view;
  std::map<Program, std::string> seen;
  for (const Process& process : Process::All()) {
    const Process::FileSystemView view = process.FileSystem();
    if (view.first == 0 || view == own) continue;
    const auto stat = process.ReadStat();
    if (!stat || stat->environment_address == 0) continue;  // gone, or a thread of the kernel

    const Program program{process.pid(), stat->start_ticks, stat->environment_address};
    const auto known = segment_folders_.find(program);
    const std::string& folder = seen[program] =
        known != segment_folders_.end() ? known->second : process.Variable("VMPULSE_DIR");
    Container& container = by_view.try_emplace(view, Container{process, {}}).first->second;
    if (folder.starts_with('/') && container.segment_folders.size() < kMaxSegmentFolders) {
      container.segment_folders.insert(folder);
    }
  }
  segment_folders_ = std::move(seen);

  std::vector<Container> containers;
  containers.reserve(by_view.size());
  for (auto& [view, container] : by_view) containers.push_back(std::move(container));
  return containers;
}

UniqueFd OpenFolderInRoot(const Process& process, const std::string& path) {
  UniqueFd root(open(process.Path("root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!root) return root;
  open_how how{.flags = kFolderFlags, .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  UniqueFd folder(
      static_cast<int>(syscall(SYS_openat2, root.get(), path.c_str(), &how, sizeof how)));
  if (!folder && (errno == ENOSYS || errno == EPERM))
    return OpenWithoutLinks(std::move(root), path);
  return folder;
}

UniqueFd OpenFileInRoot(const Process& process, const std::string& path) {
  const size_t name_start = path.rfind('/') + 1;
  const UniqueFd folder = OpenFolderInRoot(process, path.substr(0, name_start));
  const char* name = &path[name_start];
  struct stat status{};
  if (!folder || fstatat(folder.get(), name, &status, AT_SYMLINK_NOFOLLOW) != 0) return {};
  errno = EINVAL;
  if (!S_ISREG(status.st_mode)) return {};
  return UniqueFd(openat(folder.get(), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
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
