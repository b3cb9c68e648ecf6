// The limits on a process's CPU and memory, from its control groups under cgroup v1 or v2.
#ifndef VMPULSE_COMMON_CONTROL_GROUPS_H_
#define VMPULSE_COMMON_CONTROL_GROUPS_H_

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/cgroup_location.h"
#include "common/unique_fd.h"

namespace vmpulse {

// Each limit is the tightest among the process's group and its visible ancestors, and the figure
// beside it is of the group that has that limit. Without a limit, both are empty.
struct ContainerUsage {
  std::optional<double> cpu_limit_cores;
  std::optional<double> throttled_seconds;  // Once it is there, it stays and never falls.
  std::optional<double> memory_limit_bytes;
  std::optional<double> memory_used_bytes;
};

// Follows a process from group to group. Not thread-safe.
class ControlGroups {
 public:
  // The file systems as some process sees them.
  struct View {
    static View Own();

    std::string mountinfo;  // The path of that file.
    std::function<UniqueFd(const std::string& path)> open_file;
  };

  // Takes the path of the process's file /proc/PID/cgroup. The first view that shows a group is
  // used.
  explicit ControlGroups(std::string membership = "/proc/self/cgroup",
                         std::vector<View> views = {View::Own()})
      : membership_path_(std::move(membership)), views_(std::move(views)) {}

  // Leaves out what cannot be read.
  ContainerUsage Read();

 private:
  struct Group {
    CgroupLocation location;
    View view;
  };

  bool Locate();
  void ReadCpu(const Group& group, ContainerUsage& usage);
  static void ReadMemory(const Group& group, ContainerUsage& usage);

  std::string membership_path_;
  std::vector<View> views_;
  std::string membership_;  // The text from which the two groups were located.
  std::optional<Group> cpu_;
  std::optional<Group> memory_;
  std::optional<double> throttled_seconds_;
  std::string throttled_folder_;  // The group that had the CPU limit at the last read.
  double throttled_in_folder_ = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_CONTROL_GROUPS_H_
