#include "writer/file/segment_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "writer/file/sweep.h"

namespace vmpulse::segment {
namespace {

constexpr size_t kGrowthStep = size_t{16} << 10;
constexpr mode_t kFolderMode = 0750;
constexpr mode_t kFileMode = 0640;

// If the VM starts with a standard stream closed, the file must not get that descriptor, or the
// VM's output would overwrite the segment.
int MoveAboveStandardStreams(int fd) {
  if (fd < 0 || fd > STDERR_FILENO) return fd;
  const int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(fd);
  return moved;
}

// Writing past this limit would raise SIGXFSZ.
bool FitsFileSizeLimit(size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

}  // namespace

int SegmentFile::Create(const char* folder, const Header& header, size_t size) {
  if (const int error = OpenFolder(folder)) return error;
  if (FitsFileSizeLimit(sizeof header)) SweepDeadSegments(folder_, header.instance);

  snprintf(hidden_name_.data(), hidden_name_.size(), ".%" PRIu32 "-%016" PRIx64 "%.*s", header.pid,
           header.instance, static_cast<int>(kFileSuffix.size()), kFileSuffix.data());
  const size_t folder_length = strlen(path_.data());
  snprintf(&path_[folder_length], path_.size() - folder_length, "/%s", &hidden_name_[1]);

  fd_ = MoveAboveStandardStreams(
      openat(folder_, hidden_name_.data(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kFileMode));
  struct stat status{};
  int error = fd_ >= 0 && fchmod(fd_, kFileMode) == 0 && fstat(fd_, &status) == 0 ? 0 : errno;
  device_ = status.st_dev;
  inode_ = status.st_ino;
  if (error == 0) error = Lock();
  if (error == 0) error = Grow(size);
  if (error != 0) Discard();
  return error;
}

int SegmentFile::OpenFolder(const char* chosen) {
  const bool is_default = chosen == nullptr || *chosen == '\0';
  std::array<char, 64> user_folder{};
  snprintf(user_folder.data(), user_folder.size(), "%.*s/%.*s%u",
           static_cast<int>(kDefaultParent.size()), kDefaultParent.data(),
           static_cast<int>(kUserFolderPrefix.size()), kUserFolderPrefix.data(), geteuid());
  const char* folder = is_default ? user_folder.data() : chosen;

  const bool created = mkdir(folder, kFolderMode) == 0;
  if (!created && errno != EEXIST) return errno;
  if (realpath(folder, path_.data()) == nullptr) return errno;
  folder_ = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC | (is_default ? O_NOFOLLOW : 0));
  if (folder_ < 0) return errno;

  // Anyone may create names in /dev/shm, so another user may have made the default folder first.
  struct stat status{};
  if (fstat(folder_, &status) != 0 ||
      (is_default && (status.st_uid != geteuid() || (status.st_mode & S_IWOTH) != 0))) {
    close(folder_);
    return EACCES;
  }
  if (created) fchmod(folder_, kFolderMode | (status.st_mode & S_ISGID));  // whatever the umask
  return 0;
}

// An OFD lock lasts as long as its open file description, which a mapping keeps alive. Holding the
// lock through a mapping means that it survives if the VM closes all its descriptors, and that no
// kind of fork inherits it.
int SegmentFile::Lock() {
  const int fd = openat(folder_, hidden_name_.data(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0) return errno;
  struct flock lock{};
  lock.l_type = F_WRLCK;
  void* holder = mmap(nullptr, 1, PROT_NONE, MAP_SHARED, fd, 0);
  if (holder != MAP_FAILED) lock_holder_ = holder;
  const bool locked = holder != MAP_FAILED && madvise(holder, 1, MADV_DONTFORK) == 0 &&
                      fcntl(fd, F_OFD_SETLK, &lock) == 0;
  const int error = locked ? 0 : errno;
  close(fd);
  return error;
}

int SegmentFile::MakeVisible() {
  const int error = renameat(folder_, hidden_name_.data(), folder_, &hidden_name_[1]) ? errno : 0;
  if (error != 0) unlinkat(folder_, hidden_name_.data(), 0);
  close(folder_);
  return error;
}

void SegmentFile::Discard() {
  unlinkat(folder_, hidden_name_.data(), 0);
  close(folder_);
  if (lock_holder_ != nullptr) munmap(lock_holder_, 1);
  if (fd_ >= 0) close(fd_);
  *this = {};
}

bool SegmentFile::IsDeleted() const {
  if (!Owns(fd_)) return access(path(), F_OK) != 0 && errno == ENOENT;
  struct stat status{};
  return fstat(fd_, &status) == 0 && status.st_nlink == 0;
}

void SegmentFile::Close() {
  munmap(lock_holder_, 1);
  Detach();
}

int SegmentFile::Grow(size_t size) {
  if (size <= size_) return 0;
  size = (size + kGrowthStep - 1) / kGrowthStep * kGrowthStep;

  if (!FitsFileSizeLimit(size)) return EFBIG;
  if (!KeepOpen()) return EBADF;

  int error = EINTR;
  for (int attempt = 0; attempt < 16 && error == EINTR; ++attempt) {
    error = posix_fallocate(fd_, static_cast<off_t>(size_), static_cast<off_t>(size - size_));
  }
  if (error == 0) size_ = size;
  return error;
}

int SegmentFile::Write(size_t offset, std::span<const std::byte> bytes) {
  if (!FitsFileSizeLimit(offset + bytes.size())) return EFBIG;
  if (!KeepOpen()) return EBADF;
  while (!bytes.empty()) {
    const ssize_t size = pwrite(fd_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return size < 0 ? errno : ENOSPC;
    offset += static_cast<size_t>(size);
    bytes = bytes.subspan(static_cast<size_t>(size));
  }
  return 0;
}

void SegmentFile::Shrink(size_t size) {
  if (KeepOpen() && ftruncate(fd_, static_cast<off_t>(size)) == 0) size_ = size;
}

// The VM may have closed our descriptor, and its number may now be one of the VM's files.
bool SegmentFile::KeepOpen() {
  if (Owns(fd_)) return true;
  const int fd = MoveAboveStandardStreams(open(path(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
  if (!Owns(fd)) {
    if (fd >= 0) close(fd);
    return false;
  }
  fd_ = fd;
  return true;
}

void SegmentFile::Detach() {
  if (Owns(fd_)) close(fd_);
  *this = {};
}

bool SegmentFile::Owns(int fd) const {
  struct stat status{};
  return fd >= 0 && fstat(fd, &status) == 0 && status.st_dev == device_ && status.st_ino == inode_;
}

}  // namespace vmpulse::segment
