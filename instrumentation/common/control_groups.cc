#include "common/control_groups.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <limits>
#include <string_view>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxCgroupFileBytes = size_t{64} << 10;
constexpr size_t kMaxMountinfoBytes = size_t{16} << 20;
constexpr double kNoLimit = std::numeric_limits<double>::infinity();
// For a group without a memory limit, v1 gives a number just under 2^63.
constexpr double kHugeLimit = 0x1p62;

std::optional<double> LeadingNumber(std::string_view text) {
  const auto number = TakeNumber(text);
  return number ? std::optional(static_cast<double>(*number)) : std::nullopt;
}

// Reads a line "KEY NUMBER".
std::optional<double> StatOf(const std::string& text, const std::string& key) {
  return LeadingNumber(After("\n" + text, "\n" + key + " "));
}

// Reads the files of a group and of its ancestors.
class GroupFiles {
 public:
  GroupFiles(const CgroupLocation& location, const ControlGroups::View& view)
      : location_(location), view_(view), folder_(location.mount_point + location.path) {}

  [[nodiscard]] const std::string& folder() const { return folder_; }

  // A group lacks the files of a controller that is not enabled for it, and they read as empty.
  std::string Read(const char* name) {
    const UniqueFd file = view_.open_file(folder_ + "/" + name);
    const auto text = file ? ReadFrom(file.get(), kMaxCgroupFileBytes) : std::nullopt;
    has_failed_ |= !text && errno != ENOENT;
    return text.value_or("");
  }

  // Moves to the innermost group with the lowest limit, and returns that limit. After an error it
  // returns kNoLimit, since the limit that was missed may be the lowest.
  double MoveToTightest(const std::function<double()>& read_limit) {
    std::string tightest = folder_;
    double lowest = kNoLimit;
    for (;; folder_.resize(folder_.rfind('/'))) {
      if (const double limit = read_limit(); limit < std::min(lowest, kHugeLimit)) {
        lowest = limit;
        tightest = folder_;
      }
      if (folder_.size() <= location_.mount_point.size()) break;
    }
    folder_ = tightest;
    return has_failed_ ? kNoLimit : lowest;
  }

 private:
  const CgroupLocation& location_;
  const ControlGroups::View& view_;
  std::string folder_;
  bool has_failed_ = false;
};

// Without a limit, the quota is "max" under v2 and "-1" under v1.
double CoresOf(GroupFiles& files, bool is_v2) {
  const std::string text = files.Read(is_v2 ? "cpu.max" : "cpu.cfs_quota_us");
  const auto quota = LeadingNumber(text);
  if (!quota) return kNoLimit;
  const auto period =
      is_v2 ? LeadingNumber(After(text, " ")) : LeadingNumber(files.Read("cpu.cfs_period_us"));
  return period && *period > 0 ? *quota / *period : kNoLimit;
}

}  // namespace

ControlGroups::View ControlGroups::View::Own() {
  return {"/proc/self/mountinfo", [](const std::string& path) {
            return UniqueFd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
          }};
}

ContainerUsage ControlGroups::Read() {
  ContainerUsage usage;
  if (Locate()) {
    if (cpu_) ReadCpu(*cpu_, usage);
    if (memory_) ReadMemory(*memory_, usage);
  }
  usage.throttled_seconds = throttled_seconds_;
  return usage;
}

// A host may have thousands of mounts, so they are read again only if the process has moved.
bool ControlGroups::Locate() {
  const auto membership = ReadFile(membership_path_, kMaxCgroupFileBytes);
  if (!membership) return false;
  if (*membership == membership_) return true;
  membership_.clear();
  cpu_.reset();
  memory_.reset();
  for (const View& view : views_) {
    const auto mounts = ReadFile(view.mountinfo, kMaxMountinfoBytes);
    if (!mounts) return true;
    for (const auto& [controller, group] :
         {std::pair("cpu", &cpu_), std::pair("memory", &memory_)}) {
      const auto location = *group ? std::nullopt : LocateCgroup(controller, *membership, *mounts);
      if (location) *group = Group{*location, view};
    }
    if (cpu_ && memory_) break;
  }
  membership_ = *membership;
  return true;
}

void ControlGroups::ReadCpu(const Group& group, ContainerUsage& usage) {
  const bool is_v2 = group.location.is_v2;
  GroupFiles files(group.location, group.view);
  const double cores = files.MoveToTightest([&] { return CoresOf(files, is_v2); });
  if (cores == kNoLimit) return;
  usage.cpu_limit_cores = cores;

  const auto time = StatOf(files.Read("cpu.stat"), is_v2 ? "throttled_usec" : "throttled_time");
  if (!time) return;
  const double seconds = *time / (is_v2 ? 1e6 : 1e9);
  // When another group comes to have the limit, its past is not added.
  if (!throttled_seconds_) {
    throttled_seconds_ = seconds;
  } else if (files.folder() == throttled_folder_) {
    *throttled_seconds_ += std::max(0.0, seconds - throttled_in_folder_);
  }
  throttled_folder_ = files.folder();
  throttled_in_folder_ = seconds;
}

void ControlGroups::ReadMemory(const Group& group, ContainerUsage& usage) {
  const bool is_v2 = group.location.is_v2;
  GroupFiles files(group.location, group.view);
  double limit = files.MoveToTightest([&] {
    return LeadingNumber(files.Read(is_v2 ? "memory.max" : "memory.limit_in_bytes"))
        .value_or(kNoLimit);
  });
  if (is_v2 && limit == kNoLimit) return;
  const std::string stats = files.Read("memory.stat");
  // v1 also tells the limit of ancestors that a namespace hides.
  limit = std::min(limit, StatOf(stats, "hierarchical_memory_limit").value_or(kNoLimit));
  if (limit >= kHugeLimit) return;
  usage.memory_limit_bytes = limit;

  const auto used = LeadingNumber(files.Read(is_v2 ? "memory.current" : "memory.usage_in_bytes"));
  const auto cache = StatOf(stats, is_v2 ? "inactive_file" : "total_inactive_file");
  if (used && cache) usage.memory_used_bytes = std::max(0.0, *used - *cache);
}

}  // namespace vmpulse
