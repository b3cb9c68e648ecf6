// What /proc says about one process.
#ifndef VMPULSE_SOURCES_PROCESS_H_
#define VMPULSE_SOURCES_PROCESS_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vmpulse {

// A number in /proc, which may be another process's by the time it is read: compare start_ticks.
// What cannot be read is empty.
class Process {
 public:
  struct Stat {
    bool has_ended;  // and waits for its parent
    uint64_t major_faults;
    uint64_t cpu_ticks;
    uint64_t threads;
    uint64_t start_ticks;
    uint64_t environment_address;  // moves on exec
  };
  struct Status {
    uint32_t inner_pid;  // as the process sees it
    uid_t uid;           // the owner of the files that it creates
    gid_t gid;
    int leader;  // differs from the number in /proc if that is a thread's
    bool is_stopped;
    uint64_t caught_signals;  // signal 1 is the lowest bit
  };
  struct Mapping {
    dev_t device;
    ino_t inode;
    std::string path;
  };

  explicit Process(int pid) : pid_(pid) {}
  static Process Self() { return Process(0); }
  static std::vector<Process> All();

  [[nodiscard]] int pid() const { return pid_; }
  [[nodiscard]] std::string Path(std::string_view entry) const;
  [[nodiscard]] std::optional<std::string> Read(std::string_view entry) const;
  [[nodiscard]] std::string Link(std::string_view entry) const;

  // On failure errno is ENOENT or ESRCH if there is no such process.
  [[nodiscard]] std::optional<Stat> ReadStat() const;
  [[nodiscard]] std::optional<Status> ReadStatus() const;
  [[nodiscard]] std::optional<std::vector<Mapping>> MappedFiles() const;
  [[nodiscard]] std::vector<std::string> ThreadNames() const;  // each cut to 15 bytes
  [[nodiscard]] std::string Variable(std::string_view name) const;

  // Identifies its namespace of a kind such as "pid", or is 0.
  [[nodiscard]] uint64_t Namespace(std::string_view kind) const;

  // Its mount namespace and its root in that. Processes that agree in both see the same files.
  using FileSystemView = std::pair<uint64_t, std::string>;
  [[nodiscard]] FileSystemView FileSystem() const;

  bool operator==(const Process&) const = default;

 private:
  int pid_;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_PROCESS_H_
