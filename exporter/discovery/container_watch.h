// Reads the control groups of a VM's process, without ever holding up a scrape for long.
#ifndef VMPULSE_DISCOVERY_CONTAINER_WATCH_H_
#define VMPULSE_DISCOVERY_CONTAINER_WATCH_H_

#include <chrono>
#include <memory>

#include "common/control_groups.h"
#include "procfs/process.h"

namespace vmpulse {

// Not thread-safe. In a Watchdog's job, it makes its own accesses.
class ContainerWatch {
 public:
  // The process must be the same at each call. The figures are at most a second old. If the files
  // hang, only the counter is there, with its last value.
  ContainerUsage Read(const Process& process);

 private:
  std::shared_ptr<ControlGroups> groups_;  // A thread that waits in a read keeps them alive.
  ContainerUsage usage_;
  std::chrono::steady_clock::time_point expiry_;
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_CONTAINER_WATCH_H_
