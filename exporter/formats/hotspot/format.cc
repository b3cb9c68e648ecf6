#include "formats/hotspot/format.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <utility>

#include "common/text.h"
#include "format/hsperfdata.h"
#include "format/jvm_name.h"
#include "formats/hotspot/perfdata_reader.h"
#include "formats/jvm_keys.h"

namespace vmpulse::hotspot {
namespace {

constexpr uint32_t kZfsMagic = 0x2fc12fc1;

// The file systems on which a lease notices a writer that has closed the file but still maps it, as
// a JVM does. On overlayfs it does not.
constexpr std::array<uint32_t, 7> kLocalFileSystems = {
    TMPFS_MAGIC,       RAMFS_MAGIC,      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,
    BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, kZfsMagic};

LivenessCheck Unknown(std::string_view cause) {
  return {Liveness::kUnknown,
          fmt::format("{}, and /proc shows no process that has the file. Mount a volume at the "
                      "JVM's /tmp and run vmpulse as its user, or share its PID namespace.",
                      cause)};
}

// The kernel refuses a read lease while anyone has the file open or mapped for writing. flock would
// tell too, but a JVM that starts while it is held runs without a file.
LivenessCheck CheckWithLease(int fd) {
  // The kernel signals us if anyone opens the file during the lease. SIGURG is ignored by default.
  fcntl(fd, F_SETSIG, SIGURG);
  const bool has_writer = fcntl(fd, F_SETLEASE, F_RDLCK) != 0;
  if (has_writer && errno != EAGAIN) return Unknown("the kernel grants no lease on its file");
  if (!has_writer) fcntl(fd, F_SETLEASE, F_UNLCK);

  struct statfs system{};
  if (fstatfs(fd, &system) != 0) return Unknown("its file system cannot be identified");
  const auto type = static_cast<uint32_t>(system.f_type);
  if (std::ranges::count(kLocalFileSystems, type) > 0 ||
      (has_writer && type == OVERLAYFS_SUPER_MAGIC)) {
    return {has_writer ? Liveness::kAlive : Liveness::kDead, {}};
  }
  return Unknown(type == OVERLAYFS_SUPER_MAGIC ? "its file is on overlayfs"
                                               : "its file is not on a known local file system");
}

bool IsUserFolder(std::string_view name) { return name.starts_with(kFolderPrefix); }

constexpr FileFormat::Properties kPerfDataProperties = {
    .source = {"perfdata", "its hsperfdata", /*counter_priority=*/2, /*gauge_priority=*/1},
    .one_file = "an hsperfdata file",
    .many_files = "hsperfdata",
    .magic = kMagic,
    .max_file_bytes = kMaxFileBytes,
    .search = {.default_folder = "/tmp",
               .is_user_folder = IsUserFolder,
               .is_shared_folder = [](std::string_view name) { return !IsUserFolder(name); }}};

class PerfData final : public FileFormat {
 public:
  constexpr PerfData() : FileFormat(kPerfDataProperties) {}

  [[nodiscard]] std::unique_ptr<Reader> NewReader(std::string_view file_name,
                                                  size_t /*budget_bytes*/) const override {
    return std::make_unique<PerfDataReader>(PidInName(file_name).value_or(0));
  }

  [[nodiscard]] LivenessCheck CheckLiveness(
      int fd, const std::optional<KnownProcess>& writer) const override {
    if (writer) {
      if (writer->ReadStat()) return {Liveness::kAlive, {}};
      if (errno == ENOENT || errno == ESRCH) return {Liveness::kDead, {}};
    }
    return CheckWithLease(fd);
  }

  // It offers no key, because a JVM has only one such file.
  [[nodiscard]] JoinKeys JoinKeysOf(const WriterFacts& writer) const override {
    return {.sought = JvmKeys(writer)};
  }

  [[nodiscard]] std::optional<uint32_t> PidInName(std::string_view file_name) const override {
    return ParseNumber<uint32_t>(file_name);
  }

  [[nodiscard]] std::optional<VmName> NameFromProcess(const Process& writer,
                                                      const Identity& identity) const override {
    if (std::string chosen = writer.Variable("VMPULSE_NAME"); !chosen.empty()) {
      return VmName{std::move(chosen), segment::NameSource::kEnvironment};
    }
    if (identity.name_source != segment::NameSource::kProgram) return std::nullopt;
    return VmName{std::string(segment::NameOfLauncher(writer.Link("exe"))), identity.name_source};
  }

  // For its first few milliseconds, a JVM's file is empty, then all zeros, then incomplete.
  [[nodiscard]] bool MayBeStarting(std::string_view file_name, ErrorKind error) const override {
    return PidInName(file_name) && (error == ErrorKind::kEmpty || error == ErrorKind::kForeign ||
                                    error == ErrorKind::kUnknownVersion);
  }
};

}  // namespace

const FileFormat& PerfDataFormat() {
  static constexpr PerfData kFormat;
  return kFormat;
}

}  // namespace vmpulse::hotspot
