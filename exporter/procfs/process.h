// What /proc says about one process.
#ifndef VMPULSE_PROCFS_PROCESS_H_
#define VMPULSE_PROCFS_PROCESS_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vmpulse {

// A process id. By the time that an entry is read, another process may have taken the id: see
// KnownProcess. A method that cannot read its entry returns an empty value. An optional member is
// empty where /proc does not give the fact, as under gVisor.
class Process {
 public:
  struct Stat {
    bool has_ended;   // it is a zombie, whose parent has not yet waited for it
    bool is_stopped;  // by a signal or a debugger
    std::optional<uint64_t> major_faults;
    uint64_t cpu_ticks;
    uint64_t threads;
    uint64_t start_ticks;
    bool has_memory;  // false for a thread of the kernel
    // It changes when the process executes another program.
    std::optional<uint64_t> environment_address;
  };
  struct Status {
    uint32_t inner_pid;  // its id in its own PID namespace
    uid_t uid;           // the owner of the files that it creates
    gid_t gid;
    int leader;  // the process's id, which differs from pid() if that is a thread's id
    bool is_stopped;
    std::optional<uint64_t> caught_signals;  // signal 1 is the lowest bit
  };
  struct Mapping {
    dev_t device;
    ino_t inode;
    std::string path;
  };

  explicit Process(int pid) : pid_(pid) {}
  static Process Self() { return Process(0); }
  static std::vector<Process> All();

  // Counts this thread's reads of /proc that had an error and may succeed another time. It is no
  // error if the process or the entry does not exist, or if access is denied.
  static uint64_t ErrorCount();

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

  // Returns the number of its namespace of a kind such as "pid", or 0 if that cannot be read.
  [[nodiscard]] uint64_t Namespace(std::string_view kind) const;

  // Its mount namespace and its root folder. Processes that agree in both see the same files.
  using FileSystemView = std::pair<uint64_t, std::string>;
  [[nodiscard]] FileSystemView FileSystem() const;

  bool operator==(const Process&) const = default;

 private:
  int pid_;
};

// A process id together with a start time, which tells the process from a later one with its id.
struct KnownProcess {
  Process process;
  uint64_t start_ticks;

  // On failure errno is ENOENT or ESRCH if this process has ended.
  [[nodiscard]] std::optional<Process::Stat> ReadStat() const;
};

}  // namespace vmpulse

#endif  // VMPULSE_PROCFS_PROCESS_H_
