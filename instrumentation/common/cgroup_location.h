// Finds the folder of a process's control group, under cgroup v1 or v2.
#ifndef VMPULSE_COMMON_CGROUP_LOCATION_H_
#define VMPULSE_COMMON_CGROUP_LOCATION_H_

#include <optional>
#include <string>
#include <string_view>

namespace vmpulse {

struct CgroupLocation {
  bool is_v2 = false;
  std::string mount_point;
  std::string path;  // It leads from there to the group, as "/a/b" does, or is empty.
};

// Takes a controller such as "cpu", and the texts of /proc/PID/cgroup and of a mountinfo. One
// process must have read both, because their paths are relative to the reader's cgroup namespace.
// Returns the mount that shows the most ancestors, or nothing if no mount shows the group.
std::optional<CgroupLocation> LocateCgroup(std::string_view controller, std::string_view cgroups,
                                           std::string_view mounts);

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_CGROUP_LOCATION_H_
