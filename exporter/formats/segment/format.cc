#include "formats/segment/format.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>

#include "common/files.h"
#include "common/text.h"
#include "format/layout.h"
#include "formats/jvm_keys.h"
#include "formats/segment/segment_reader.h"

namespace vmpulse {
namespace {

bool IsUserFolder(std::string_view name) {
  return name.starts_with(segment::kUserFolderPrefix) &&
         ParseNumber<uid_t>(name.substr(segment::kUserFolderPrefix.size()));
}

constexpr FileFormat::Properties kSegmentProperties = {
    // The agent's gauges are more complete than HotSpot's own. Its counters date from its last
    // poll,
    // so they lose to HotSpot's, or a series could fall when the agent is attached.
    .source = {"segments", "a segment", /*counter_priority=*/1, /*gauge_priority=*/2},
    .one_file = "a vmpulse segment",
    .many_files = "segments",
    .magic = {segment::kMagic.data(), segment::kMagic.size()},
    .max_file_bytes = segment::kMaxFileBytes,
    .search = {
        .default_folder = segment::kDefaultParent,
        .folder_variable = "VMPULSE_DIR",
        .is_user_folder = IsUserFolder,
        .is_shared_folder = [](std::string_view name) { return name == "shm" || name == "tmp"; },
        .file_suffix = segment::kFileSuffix}};

class Segments final : public FileFormat {
 public:
  constexpr Segments() : FileFormat(kSegmentProperties) {}

  [[nodiscard]] std::unique_ptr<Reader> NewReader(std::string_view /*file_name*/,
                                                  size_t budget_bytes) const override {
    return std::make_unique<SegmentReader>(budget_bytes);
  }

  // A writer holds a lock on its file for as long as it lives.
  [[nodiscard]] LivenessCheck CheckLiveness(
      int fd, const std::optional<KnownProcess>& /*writer*/) const override {
    struct flock lock{};
    lock.l_type = F_RDLCK;
    if (fcntl(fd, F_OFD_GETLK, &lock) != 0) {
      return {Liveness::kUnknown, fmt::format("its lock cannot be queried: {}.", ErrorText(errno))};
    }
    return {lock.l_type == F_UNLCK ? Liveness::kDead : Liveness::kAlive, {}};
  }

  [[nodiscard]] JoinKeys JoinKeysOf(const WriterFacts& writer) const override {
    // Each copy of the library in a program writes a segment, and all of them have this key.
    const Identity& id = writer.identity;
    const JoinKey program{"program", {id.pid, id.pid_namespace, id.start_ticks, id.image}};
    JoinKeys keys{.offered = JvmKeys(writer), .sought = {program}};
    keys.offered.push_back(program);
    // A renamed copy of an hsperfdata file has no process id, so it seeks this key.
    if (id.jvm_begin_ms != 0) keys.offered.push_back(JvmStartKey(writer, 0));
    return keys;
  }
};

}  // namespace

const FileFormat& SegmentFormat() {
  static constexpr Segments kFormat;
  return kFormat;
}

}  // namespace vmpulse
