#include "common/cgroup_location.h"

#include <algorithm>

#include "common/text.h"

namespace vmpulse {
namespace {

bool ListHas(std::string_view list, std::string_view item) {
  return std::ranges::count(Split(list, ","), item) > 0;
}

// mountinfo writes a space or a backslash as a backslash and three octal digits.
std::string UnescapeMountPath(std::string_view text) {
  std::string path(TakeUntil(text, '\\'));
  while (text.size() >= 3) {
    path += static_cast<char>(ParseNumber<int>(text.substr(0, 3), 8).value_or('?'));
    text.remove_prefix(3);
    path += TakeUntil(text, '\\');
  }
  return path;
}

// The path of a group outside the reader's namespace starts with "/..". It can be followed only
// from a root that is as far up.
std::optional<std::string> PathBelow(std::string_view root, std::string_view group) {
  if (root == "/") root = {};
  if (group == "/") group = {};
  if (!group.starts_with(root)) return std::nullopt;
  group.remove_prefix(root.size());
  if (!group.empty() && !group.starts_with('/')) return std::nullopt;
  if (std::ranges::count(Split(group, "/"), "..") > 0) return std::nullopt;
  return std::string(group);
}

}  // namespace

std::optional<CgroupLocation> LocateCgroup(std::string_view controller, std::string_view cgroups,
                                           std::string_view mounts) {
  // A line is "ID:CONTROLLERS:PATH". That of v2 has no controllers, and counts for all the others.
  std::string_view group;
  bool is_v2 = true;
  for (std::string_view line : Split(cgroups, "\n")) {
    TakeUntil(line, ':');
    const std::string_view controllers = TakeUntil(line, ':');
    if (controllers.empty() ? !is_v2 : !ListHas(controllers, controller)) continue;
    group = line;
    is_v2 = controllers.empty();
  }
  if (group.empty()) return std::nullopt;

  // A line is "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS".
  std::optional<CgroupLocation> best;
  for (const std::string_view line : Split(mounts, "\n")) {
    const auto fields = Split(line, " ");
    if (fields.size() < 5) continue;
    std::string mount_point = UnescapeMountPath(fields[4]);
    if (best && best->mount_point == mount_point) best.reset();  // This mount hides that one.
    if (After(line, is_v2 ? " - cgroup2 " : " - cgroup ").empty()) continue;
    if (!is_v2 && !ListHas(fields.back(), controller)) continue;
    auto path = PathBelow(UnescapeMountPath(fields[3]), group);
    if (path && (!best || path->size() > best->path.size())) {
      best = CgroupLocation{is_v2, std::move(mount_point), *std::move(path)};
    }
  }
  return best;
}

}  // namespace vmpulse
