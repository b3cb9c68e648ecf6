#include "writer/file/sweep.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "format/layout.h"
#include "writer/base/clock.h"

namespace vmpulse::segment {
namespace {

constexpr int64_t kRetentionNs = 3600 * kNsPerSecond;
constexpr size_t kRetainedBytes = size_t{16} << 20;  // a quarter of a container's /dev/shm
constexpr size_t kFilesPerStart = 64;
constexpr size_t kMaxFilesPerSweep = 4096;

struct DeadSegment {
  std::array<char, 64> name;
  int64_t end_time_ns;
  size_t size;
};

// Returns when the segment's writer ended, or nothing if it is alive. A killed writer leaves no end
// time, and stores through a mapping do not reliably update mtime. So the first sweep that finds it
// dead records the current time, and the retention period starts then.
std::optional<int64_t> EndTime(int fd, const struct stat& status, bool hidden) {
  struct flock lock{};
  lock.l_type = F_RDLCK;
  if (fcntl(fd, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK) return std::nullopt;
  if (hidden) return status.st_mtim.tv_sec * kNsPerSecond;  // its writer died while starting

  Header header{};
  if (pread(fd, &header, sizeof header, 0) != sizeof header || header.magic != kMagic ||
      header.version != kVersion) {
    return std::nullopt;
  }
  if (header.state == State::kOpen) {
    header.state = State::kFoundDead;
    header.end_time_ns = NowNs();
    if (pwrite(fd, &header, sizeof header, 0) != sizeof header) return std::nullopt;
  }
  return header.end_time_ns;
}

std::optional<DeadSegment> Examine(int folder, const char* name) {
  DeadSegment dead{};
  const std::string_view text = name;
  struct stat status{};
  if (!text.ends_with(kFileSuffix) || text.size() >= dead.name.size() ||
      fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid()) {
    return std::nullopt;
  }
  const int fd = openat(folder, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0) return std::nullopt;
  const std::optional<int64_t> end_time_ns = EndTime(fd, status, text.starts_with('.'));
  close(fd);
  if (!end_time_ns) return std::nullopt;
  memcpy(dead.name.data(), name, text.size() + 1);
  dead.end_time_ns = *end_time_ns;
  dead.size = static_cast<size_t>(status.st_size);
  return dead;
}

void RemoveOld(int folder, std::span<DeadSegment> segments) {
  std::ranges::sort(segments, std::ranges::greater{}, &DeadSegment::end_time_ns);
  const int64_t oldest_kept = NowNs() - kRetentionNs;
  size_t bytes = 0;
  for (const DeadSegment& segment : segments) {
    bytes += segment.size;
    // The newest segment stays, whatever its size. So does an empty file, which a starting writer
    // may not have locked yet.
    const bool is_over_budget =
        bytes > kRetainedBytes && &segment != segments.data() && segment.size > 0;
    if (is_over_budget || segment.end_time_ns < oldest_kept)
      unlinkat(folder, segment.name.data(), 0);
  }
}

}  // namespace

void SweepDeadSegments(int folder, uint64_t random) {
  struct stat marker{};
  if (fstatat(folder, kKeepMarker, &marker, AT_SYMLINK_NOFOLLOW) == 0) return;
  const int fd = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return;
  DIR* listing = fdopendir(fd);
  if (listing == nullptr) {
    close(fd);
    return;
  }
  size_t entries = 1;
  while (readdir(listing) != nullptr) ++entries;
  rewinddir(listing);
  const bool is_picked = random % entries < kFilesPerStart;
  auto* found = static_cast<DeadSegment*>(
      is_picked ? malloc(kMaxFilesPerSweep * sizeof(DeadSegment)) : nullptr);
  size_t count = 0;
  while (found != nullptr && count < kMaxFilesPerSweep) {
    const dirent* entry = readdir(listing);
    if (entry == nullptr) break;
    if (const auto dead = Examine(folder, entry->d_name)) found[count++] = *dead;
  }
  closedir(listing);
  RemoveOld(folder, {found, count});
  free(found);
}

}  // namespace vmpulse::segment
