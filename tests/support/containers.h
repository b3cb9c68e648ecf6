// Containers made of bare namespaces. They need root.
#ifndef VMPULSE_TESTS_SUPPORT_CONTAINERS_H_
#define VMPULSE_TESTS_SUPPORT_CONTAINERS_H_

#include <string>

#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Runs what follows after the shell commands. The build folder stays reachable as descriptor 9,
// even if it lies under what they mount over.
inline Command Prepared(const std::string& commands) {
  return {"sh", "-ec", "exec 9<\"$0\"; " + commands + "; exec \"$@\"", BuildPath("")};
}

// The same, as process 1 of new PID and mount namespaces.
inline Command InContainer(const std::string& commands) {
  return Command{"unshare", "--mount", "--pid", "--mount-proc", "--kill-child"} +
         Prepared(commands);
}

inline constexpr const char* kOwnTmp = "mount -t tmpfs tmpfs /tmp; mount -t tmpfs tmpfs /dev/shm";

// The process 1 of a container, as the host numbers it.
inline std::string FirstProcess(const Child& unshare) {
  const std::string pid = std::to_string(unshare.pid());
  return std::to_string(std::stoi(Contents("/proc/" + pid + "/task/" + pid + "/children")));
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_CONTAINERS_H_
