#include "discovery/container_watch.h"

#include <string>
#include <vector>

#include "discovery/watchdog.h"
#include "procfs/process_root.h"

namespace vmpulse {
namespace {

// An exporter in a container has no mount that shows the groups of others. The VM usually has one.
std::vector<ControlGroups::View> ViewsOfGroups(const Process& process) {
  return {ControlGroups::View::Own(),
          {process.Path("mountinfo"),
           [process](const std::string& path) { return OpenFileInRoot(process, path); }}};
}

}  // namespace

ContainerUsage ContainerWatch::Read(const Process& process) {
  const auto now = std::chrono::steady_clock::now();
  if (now < expiry_) return usage_;
  const std::string path = process.Path("cgroup");
  if (!groups_) groups_ = std::make_shared<ControlGroups>(path, ViewsOfGroups(process));

  ContainerUsage latest{.throttled_seconds = usage_.throttled_seconds};
  // One lock in the kernel can make these files hang for all processes at once.
  TryAccess({&kProcSource, path, {PathGroup::Kind::kControlGroups}},
            [&latest, groups = groups_] { latest = groups->Read(); });
  expiry_ = now + std::chrono::seconds(1);
  return usage_ = latest;
}

}  // namespace vmpulse
