// Containers made with unshare alone. They need root.
#ifndef VMPULSE_TESTS_SUPPORT_CONTAINERS_H_
#define VMPULSE_TESTS_SUPPORT_CONTAINERS_H_

#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {

// A command prefix that runs the shell commands, and then the rest of the command line. The build
// folder stays reachable as descriptor 9, even if those commands mount something over it.
inline Command Prepared(const std::string& commands) {
  return {"sh", "-ec", "exec 9<\"$0\"; " + commands + "; exec \"$@\"", BuildPath("")};
}

// Like Prepared, but runs as process 1 of new PID and mount namespaces.
inline Command InContainer(const std::string& commands) {
  return Command{"unshare", "--mount", "--pid", "--mount-proc", "--kill-child"} +
         Prepared(commands);
}

inline constexpr const char* kOwnTmp = "mount -t tmpfs tmpfs /tmp; mount -t tmpfs tmpfs /dev/shm";

// Returns the host's PID of a container's process 1.
inline std::string FirstProcess(const Child& unshare) {
  const std::string pid = std::to_string(unshare.pid());
  return std::to_string(std::stoi(Contents("/proc/" + pid + "/task/" + pid + "/children")));
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_CONTAINERS_H_
