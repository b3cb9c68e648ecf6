#include "sources/liveness.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>

#include "common/files.h"

namespace vmpulse {
namespace {

constexpr uint32_t kZfsMagic = 0x2fc12fc1;

// Those where a lease sees a writer that has only a mapping left. On overlayfs it does not.
constexpr std::array<uint32_t, 7> kLocalFileSystems = {
    TMPFS_MAGIC,       RAMFS_MAGIC,      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,
    BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, kZfsMagic};

LifeSign Unknown(std::string_view cause) {
  return {Liveness::kUnknown,
          fmt::format("{}, and /proc shows no process that has the file. Mount a volume at the "
                      "JVM's /tmp and run vmpulse as its user, or share its PID namespace.",
                      cause)};
}

LifeSign ProbeLock(int fd) {
  struct flock lock{};
  lock.l_type = F_RDLCK;
  if (fcntl(fd, F_OFD_GETLK, &lock) != 0) {
    return {Liveness::kUnknown, fmt::format("its lock cannot be queried: {}.", ErrorText(errno))};
  }
  return {lock.l_type == F_UNLCK ? Liveness::kDead : Liveness::kAlive, {}};
}

// The kernel refuses a read lease while anyone has the file open or mapped for writing. flock would
// tell too, but a JVM that starts while it is held runs without a file.
LifeSign ProbeLease(int fd) {
  // Whoever opens the file during the lease sets off a signal. This one is ignored by default.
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

}  // namespace

LifeSign ProbeLiveness(Source source, int fd) {
  return source == Source::kSegment ? ProbeLock(fd) : ProbeLease(fd);
}

}  // namespace vmpulse
