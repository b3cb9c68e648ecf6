#include "discovery/writer_finder.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <vector>

#include "discovery/watchdog.h"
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

}  // namespace

void WriterFinder::Read(const Process& process, std::string_view entry,
                        const std::function<void()>& reads) {
  if (!TryProcReads(process, entry, reads)) has_gaps_ = true;
}

// `file` is a copy, because an access may outlive the caller's.
std::optional<KnownProcess> WriterFinder::Confirm(Process process, const Identity& identity,
                                                  struct stat file) {
  std::optional<Process::Stat> stat;
  std::optional<Process::Status> status;
  uint64_t pid_namespace = 0;
  const bool was_read = TryProcReads(process, "", [&] {
    stat = process.ReadStat();
    status = process.ReadStatus();
    pid_namespace = process.Namespace("pid");
  });
  has_gaps_ |= !was_read;
  if (!was_read || !stat || !status || status->inner_pid != identity.pid) return std::nullopt;
  // Containers that start together have the same start time and the same inner process id.
  bool is_writer = stat->start_ticks == identity.start_ticks && status->uid == file.st_uid &&
                   (pid_namespace == 0 || pid_namespace == identity.pid_namespace);
  if (!is_writer) Read(process, "maps", [&] { is_writer = HasMapped(process, file); });
  if (!is_writer) return std::nullopt;
  return KnownProcess{process, stat->start_ticks};
}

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
    std::vector<Process> processes;
    Read(Process::Self(), "", [&processes] { processes = Process::All(); });
    for (const Process& process : processes) {
      std::optional<Process::Status> status;
      Read(process, "", [&] { status = process.ReadStatus(); });
      if (status) by_inner_pid_->emplace(status->inner_pid, process);
    }
  }
  const auto [known, is_new] = candidates_.try_emplace(inner_pid);
  if (!is_new) return known->second;
  for (auto [candidate, end] = by_inner_pid_->equal_range(inner_pid); candidate != end;
       ++candidate) {
    const Process& process = candidate->second;
    std::set<uint64_t> numbers;
    Read(process, "", [&] {
      if (const auto stat = process.ReadStat()) numbers.insert(stat->start_ticks);
    });
    Read(process, "maps", [&] {
      const auto files = process.MappedFiles();
      if (!files) return;
      for (const Process::Mapping& mapping : *files) numbers.insert(mapping.inode);
    });
    for (const uint64_t number : numbers) known->second.emplace(number, process);
  }
  return known->second;
}

}  // namespace vmpulse
