#include "discovery/writer_finder.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "procfs/process_root.h"

namespace vmpulse {
namespace {

// On overlayfs and btrfs, /proc/PID/maps and stat give different devices for one file. There the
// mapped path is looked up instead.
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

std::optional<KnownProcess> Confirm(const Process& process, const Identity& identity,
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
  return KnownProcess{process, stat->start_ticks};
}

}  // namespace

std::optional<KnownProcess> WriterFinder::Find(const Identity& identity, const struct stat& file) {
  if (identity.pid == 0) return std::nullopt;
  if (auto writer = Confirm(Process(static_cast<int>(identity.pid)), identity, file)) return writer;

  const Candidates& candidates = CandidatesFor(identity.pid);
  for (const uint64_t number : {uint64_t{file.st_ino}, identity.start_ticks}) {
    for (auto [candidate, end] = candidates.equal_range(number); candidate != end; ++candidate) {
      if (auto writer = Confirm(candidate->second, identity, file)) return writer;
    }
  }
  return std::nullopt;
}

const WriterFinder::Candidates& WriterFinder::CandidatesFor(uint32_t inner_pid) {
  if (!by_inner_pid_) {
    by_inner_pid_.emplace();
    for (const Process& process : Process::All()) {
      const auto status = process.ReadStatus();
      if (status) by_inner_pid_->emplace(status->inner_pid, process);
    }
  }
  const auto [known, is_new] = candidates_.try_emplace(inner_pid);
  if (!is_new) return known->second;
  for (auto [candidate, end] = by_inner_pid_->equal_range(inner_pid); candidate != end;
       ++candidate) {
    const Process& process = candidate->second;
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
