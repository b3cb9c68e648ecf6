// The other file systems that this machine's processes see, reached through /proc/PID/root.
#ifndef VMPULSE_DISCOVERY_CONTAINERS_H_
#define VMPULSE_DISCOVERY_CONTAINERS_H_

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "discovery/formats.h"
#include "procfs/process.h"

namespace vmpulse {

// Processes that see other files than the exporter: a container, a chroot, or a service with a
// private /tmp.
struct Container {
  Process member;  // any one of its processes
  uint64_t mount_namespace;
  // The folders that its processes name in their environment, for each row of kFormats.
  std::array<std::set<std::string>, kFormats.size()> folders;
};

class ContainerFinder {
 public:
  std::vector<Container> Find();

 private:
  // Reading an environment takes its process's memory lock, so that is done only once for each
  // program: a process id, a start time and an environment's address.
  using Program = std::tuple<int, uint64_t, uint64_t>;
  using Folders = std::array<std::string, kFormats.size()>;

  // Adds them to `seen` if they may be used again.
  Folders FoldersOf(const Process& process, const Process::Stat& stat, uint64_t mount_namespace,
                    std::map<Program, Folders>& seen) const;

  std::map<Program, Folders> known_folders_;
};

// Returns the container runtime's 64-digit id, or else "ns-" and the number of the process's PID
// namespace. It is empty for a
// process that is neither in another container nor in another PID namespace than the exporter.
std::string ContainerIdOf(const Process& process);

// Returns the innermost 64-digit id in the text of /proc/PID/cgroup, or nothing.
std::string_view ContainerIdInCgroups(std::string_view cgroups);

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_CONTAINERS_H_
