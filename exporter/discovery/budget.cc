#include "discovery/budget.h"

#include <re2/re2.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>

#include "common/files.h"
#include "common/text.h"
#include "formats/reader.h"
#include "procfs/process.h"

namespace vmpulse {
namespace {

// The budget is a third of the memory, because buffers grow by doubling and a reply is held a
// second time to be compressed.
constexpr size_t kMemoryMargin = 3;

// For the server's connections, and for reading folders and /proc.
constexpr size_t kReservedDescriptors = 128;

size_t LimitOn(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

// Returns how many bytes are left under a limit. `key` is the line of /proc/self/status that the
// limit applies to.
size_t RoomUnder(int resource, const std::string& key) {
  size_t kibibytes = 0;
  RE2::PartialMatch(Process::Self().Read("status").value_or(""), key + R"(:\s*(\d+))", &kibibytes);
  const size_t limit = LimitOn(resource);
  return limit - std::min(limit, kibibytes << 10);
}

// Returns the lowest limit of the process's cgroup and those above it. `line` matches its path in
// /proc/self/cgroup.
size_t CgroupLimit(const char* line, const std::string& mount, const char* file) {
  std::string own;
  RE2::PartialMatch(Process::Self().Read("cgroup").value_or(""), line, &own);
  size_t lowest = SIZE_MAX;
  for (std::filesystem::path group = own;; group = group.parent_path()) {
    const std::string text = ReadFile(mount + group.string() + "/" + file, 32).value_or("");
    lowest = std::min(lowest, ParseNumber<size_t>(Trim(text)).value_or(SIZE_MAX));
    if (!group.has_relative_path()) return lowest;
  }
}

}  // namespace

Budget Budget::OfThisProcess() {
  const size_t memory =
      std::min({RoomUnder(RLIMIT_DATA, "VmData"), RoomUnder(RLIMIT_AS, "VmSize"),
                CgroupLimit("(?m)^0::(.*)", "/sys/fs/cgroup", "memory.max"),
                CgroupLimit(":memory:(.*)", "/sys/fs/cgroup/memory", "memory.limit_in_bytes")});
  const size_t descriptors = LimitOn(RLIMIT_NOFILE);
  return {std::min(memory / kMemoryMargin, kMaxFootprint),
          descriptors - std::min(kReservedDescriptors, descriptors / 2)};
}

}  // namespace vmpulse
