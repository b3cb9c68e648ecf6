#include "writer/sweep.h"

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
#include "writer/identity.h"

namespace vmpulse::segment {
namespace {

constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kRetentionNs = 3600 * kNanosPerSecond;
constexpr size_t kRetainedBytes = size_t{16} << 20;  // a quarter of a container's /dev/shm
constexpr size_t kFilesPerStart = 64;
constexpr size_t kMostPerSweep = 4096;

struct DeadSegment {
  std::array<char, 64> name;
  int64_t end_time_ns;
  size_t size;
};

// A killed writer leaves no end time, and stores through a mapping do not reliably move mtime. So
// the first sweep to find it dead writes down the time, and the hour runs from then.
std::optional<int64_t> EndTime(int fd, const struct stat& status, bool hidden) {
  struct flock lock{};
  lock.l_type = F_RDLCK;
  if (fcntl(fd, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK) return std::nullopt;
  if (hidden) return status.st_mtim.tv_sec * kNanosPerSecond;  // its writer died while starting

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
    // The latest stays whatever its size. An empty file may be a writer's that has yet to lock it.
    const bool crowded = bytes > kRetainedBytes && &segment != segments.data() && segment.size > 0;
    if (crowded || segment.end_time_ns < oldest_kept) unlinkat(folder, segment.name.data(), 0);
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
  auto* found =
      static_cast<DeadSegment*>(is_picked ? malloc(kMostPerSweep * sizeof(DeadSegment)) : nullptr);
  size_t count = 0;
  while (found != nullptr && count < kMostPerSweep) {
    const dirent* entry = readdir(listing);
    if (entry == nullptr) break;
    if (const auto dead = Examine(folder, entry->d_name)) found[count++] = *dead;
  }
  closedir(listing);
  RemoveOld(folder, {found, count});
  free(found);
}

}  // namespace vmpulse::segment
