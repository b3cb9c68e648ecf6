#include "sources/writer_finder.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "sources/containers.h"

namespace vmpulse {
namespace {

// On overlayfs and btrfs, maps and stat give different devices. There the path has to decide.
bool IsSameFile(const Process& process, const Process::Mapping& mapping, const struct stat& file) {
  if (mapping.inode != file.st_ino) return false;
  if (mapping.device == file.st_dev) return true;
  const size_t name = mapping.path.rfind('/') + 1;
  const UniqueFd folder = OpenFolderInRoot(process, mapping.path.substr(0, name));
  struct stat named{};
  return fstatat(folder.get(), &mapping.path[name], &named, AT_SYMLINK_NOFOLLOW) == 0 &&
         named.st_dev == file.st_dev && named.st_ino == file.st_ino;
}

bool HasMapped(const Process& process, const struct stat& file) {
  const auto files = process.MappedFiles();
  return files && std::ranges::any_of(*files, [&](const Process::Mapping& mapping) {
           return IsSameFile(process, mapping, file);
         });
}

std::optional<WriterProcess> Confirm(const Process& process, const Identity& identity,
                                     const struct stat& file) {
  const auto stat = process.ReadStat();
  const auto status = process.ReadStatus();
  if (!stat || !status || status->inner_pid != identity.pid) return std::nullopt;
  // Containers that start together have the same start time and the same inner process id.
  const uint64_t pid_namespace = process.Namespace("pid");
  const bool has_written_identity = stat->start_ticks == identity.start_ticks &&
                                    status->uid == file.st_uid &&
                                    (pid_namespace == 0 || pid_namespace == identity.pid_namespace);
  if (!has_written_identity && !HasMapped(process, file)) return std::nullopt;
  return WriterProcess{process, stat->start_ticks};
}

}  // namespace

std::optional<Process::Stat> WriterProcess::ReadStat() const {
  const auto stat = process.ReadStat();
  if (!stat || (!stat->has_ended && stat->start_ticks == start_ticks)) return stat;
  errno = ESRCH;
  return std::nullopt;
}

std::optional<WriterProcess> WriterFinder::Find(const Identity& identity, const struct stat& file) {
  if (identity.pid == 0) return std::nullopt;
  if (auto writer = Confirm(Process(static_cast<int>(identity.pid)), identity, file)) return writer;

  const Clues& clues = CluesFor(identity.pid);
  for (const uint64_t clue : {uint64_t{file.st_ino}, identity.start_ticks}) {
    for (auto [suspect, end] = clues.equal_range(clue); suspect != end; ++suspect) {
      if (auto writer = Confirm(suspect->second, identity, file)) return writer;
    }
  }
  return std::nullopt;
}

const WriterFinder::Clues& WriterFinder::CluesFor(uint32_t inner_pid) {
  if (!by_inner_pid_) {
    by_inner_pid_.emplace();
    for (const Process& process : Process::All()) {
      const auto status = process.ReadStatus();
      if (status) by_inner_pid_->emplace(status->inner_pid, process);
    }
  }
  const auto [known, is_new] = clues_.try_emplace(inner_pid);
  if (!is_new) return known->second;
  for (auto [suspect, end] = by_inner_pid_->equal_range(inner_pid); suspect != end; ++suspect) {
    const Process& process = suspect->second;
    std::set<uint64_t> numbers;
    if (const auto stat = process.ReadStat()) numbers.insert(stat->start_ticks);
    if (const auto files = process.MappedFiles()) {
      for (const Process::Mapping& mapping : *files) numbers.insert(mapping.inode);
    }
    for (const uint64_t number : numbers) known->second.emplace(number, process);
  }
  return known->second;
}

}  // namespace vmpulse
