// The other file systems that this machine's processes see, reached through /proc/PID/root.
#ifndef VMPULSE_SOURCES_CONTAINERS_H_
#define VMPULSE_SOURCES_CONTAINERS_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "common/unique_fd.h"
#include "sources/process.h"

namespace vmpulse {

// Processes that see other files than the exporter: a container, a chroot, or a service with a
// private /tmp.
struct Container {
  Process member;
  std::set<std::string> segment_folders;  // the values of VMPULSE_DIR in it
};

class ContainerFinder {
 public:
  std::vector<Container> Find();

 private:
  // Reading an environment takes its process's memory lock, so that is done once per program.
  using Program = std::tuple<int, uint64_t, uint64_t>;
  std::map<Program, std::string> segment_folders_;
};

// Opens a folder as the process would see it. No link on the way can lead out of its root.
UniqueFd OpenFolderInRoot(const Process& process, const std::string& path);

// The same for reading a regular file, which must not itself be a link.
UniqueFd OpenFileInRoot(const Process& process, const std::string& path);

// The runtime's 64-digit id, else "ns-" and the number of the process's PID namespace. Empty for a
// process that is neither in another container nor in another PID namespace than the exporter.
std::string ContainerIdOf(const Process& process);

// The innermost such id in the text of /proc/PID/cgroup, or nothing.
std::string_view ContainerIdInCgroups(std::string_view cgroups);

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_CONTAINERS_H_
