// Finds the process that writes a file, whichever PID namespace it is in.
#ifndef VMPULSE_DISCOVERY_WRITER_FINDER_H_
#define VMPULSE_DISCOVERY_WRITER_FINDER_H_

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "formats/reader.h"
#include "procfs/process.h"

namespace vmpulse {

// Lists the processes at most once, so make a new one for each search of the folders.
class WriterFinder {
 public:
  // A matching process id is not enough. The process must also have the file mapped, or have the
  // file's owner and the start time written in it.
  std::optional<KnownProcess> Find(const Identity& identity, const struct stat& file);

  // Whether a process has not answered, or a read of /proc has had an error. If so, a writer that
  // was not found may exist all the same.
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }

 private:
  // Processes, by each number that could tie them to a file: the start time, and each mapped inode.
  using Candidates = std::unordered_multimap<uint64_t, Process>;

  std::optional<KnownProcess> Confirm(Process process, const Identity& identity, struct stat file);
  const Candidates& CandidatesFor(uint32_t inner_pid);
  void Read(const Process& process, std::string_view entry, const std::function<void()>& reads);

  bool has_gaps_ = false;
  std::optional<std::unordered_multimap<uint32_t, Process>> by_inner_pid_;
  std::unordered_map<uint32_t, Candidates> candidates_;  // by inner process id; many may have 1
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_WRITER_FINDER_H_
