#include "formats/segment/deleted_segments.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "common/files.h"
#include "format/layout.h"

namespace vmpulse {

std::optional<std::string> ExplainDeletedSegment(const Process& process) {
  const auto files = process.MappedFiles();
  const auto status = process.ReadStatus();
  if (!files || !status) return std::nullopt;

  // A reader maps segments too, but only the writer has the process id that starts the name.
  constexpr std::string_view kDeleted = " (deleted)";
  const std::string start = fmt::format("{}-", status->inner_pid);
  const std::string end = fmt::format("{}{}", segment::kFileSuffix, kDeleted);
  for (const Process::Mapping& file : *files) {
    if (!file.path.ends_with(end) || !BaseName(file.path).starts_with(start)) continue;
    const std::string path = file.path.substr(0, file.path.size() - kDeleted.size());
    const bool is_created_again = std::ranges::count(*files, path, &Process::Mapping::path) > 0;
    if (is_created_again) continue;
    if (!path.starts_with(segment::kDefaultParent)) {
      return fmt::format("{} was deleted. Keep cleaners away from its folder, and restart the VM.",
                         path);
    }
    return fmt::format(
        "{} was deleted, perhaps by systemd-logind when its user logged out. Set RemoveIPC=no in "
        "logind.conf or move VMPULSE_DIR out of /dev/shm, and restart the VM.",
        path);
  }
  return std::nullopt;
}

}  // namespace vmpulse
