// Finds the process that writes a file, whichever PID namespace it is in.
#ifndef VMPULSE_SOURCES_WRITER_FINDER_H_
#define VMPULSE_SOURCES_WRITER_FINDER_H_

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "sources/process.h"
#include "sources/reader.h"

namespace vmpulse {

struct WriterProcess {
  Process process;
  uint64_t start_ticks;

  // On failure errno is ENOENT or ESRCH if this process has ended.
  [[nodiscard]] std::optional<Process::Stat> ReadStat() const;
};

// Lists the processes at most once, so make a new one for each search of the folders.
class WriterFinder {
 public:
  // A process id proves nothing: the process must also have the file mapped, or have the file's
  // owner and the start time written in it.
  std::optional<WriterProcess> Find(const Identity& identity, const struct stat& file);

 private:
  // By each number that could tie a process to a file: its start time, and the inodes that it maps.
  using Clues = std::unordered_multimap<uint64_t, Process>;

  const Clues& CluesFor(uint32_t inner_pid);

  std::optional<std::unordered_multimap<uint32_t, Process>> by_inner_pid_;
  std::unordered_map<uint32_t, Clues> clues_;  // every container has a process 1
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_WRITER_FINDER_H_
