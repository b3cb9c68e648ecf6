#include "formats/file_view.h"

#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <string_view>

#include "formats/read_error.h"

namespace vmpulse {
namespace {

// Reading a hole in a tmpfs file allocates the page, at the reader's expense. No writer leaves
// holes, but a copy of its file may have some.
constexpr size_t kMaxHoleBytes = size_t{32} << 20;

thread_local FileView* current_view = nullptr;
struct sigaction previous_action;

bool IsOnTmpfs(int fd) {
  struct statfs system{};
  return fstatfs(fd, &system) == 0 && system.f_type == TMPFS_MAGIC;
}

}  // namespace

FileView::FileView(int fd, size_t limit) : fd_(fd), limit_(limit) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_sigaction = OnBusError;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &previous_action);
  });
  Map();
  current_view = this;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

FileView::~FileView() {
  if (!is_file()) return;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  current_view = nullptr;
  munmap(data_, size_);
}

void FileView::OnBusError(int signal, siginfo_t* info, void* /*context*/) {
  FileView* view = current_view;
  const auto* address = static_cast<const char*>(info->si_addr);
  if (view != nullptr && address >= view->data_ && address < view->data_ + view->size_ &&
      mmap(view->data_, view->size_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
          MAP_FAILED) {
    view->faulted_ = 1;
    return;
  }
  sigaction(signal, &previous_action, nullptr);
  raise(signal);
}

struct stat FileView::Status() const {
  struct stat status{};
  if (fstat(fd_, &status) != 0) throw ReadError::FromErrno(errno);
  return status;
}

void FileView::Map() {
  const struct stat status = Status();
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) throw ReadError(ErrorKind::kEmpty, "the file is empty");
  if (size > limit_) {
    throw ReadError(ErrorKind::kTooLarge,
                    fmt::format("the file is larger than the limit of {} MiB", limit_ >> 20));
  }
  void* data = mmap(nullptr, size, PROT_READ, MAP_SHARED, fd_, 0);
  if (data == MAP_FAILED) throw ReadError::FromErrno(errno);
  if (data_ != nullptr) munmap(data_, size_);
  data_ = static_cast<char*>(data);
  size_ = size;
  hole_bytes_ = size - std::min(size, static_cast<size_t>(status.st_blocks) * 512);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

void FileView::Require(size_t size) {
  if (size > size_ && is_file()) Map();  // its writer may have just grown it
  if (size > size_) {
    throw ReadError(ErrorKind::kTruncated,
                    fmt::format("the file is truncated: {} bytes of {}", size_, size));
  }
  if (std::min(size, hole_bytes_) > kMaxHoleBytes && IsOnTmpfs(fd_)) {
    throw ReadError(ErrorKind::kDamaged, "the file is mostly holes");
  }
}

void FileView::ReleaseUpTo(size_t offset) const {
  const size_t end = offset / kReleaseBytes * kReleaseBytes;
  if (is_file() && end > released_) madvise(data_ + released_, end - released_, MADV_DONTNEED);
  released_ = end;
}

void FileView::ReadAt(size_t offset, std::span<char> out) const {
  size_t count = 0;
  if (is_file()) {
    const ssize_t result =
        TEMP_FAILURE_RETRY(pread(fd_, out.data(), out.size(), static_cast<off_t>(offset)));
    if (result < 0) throw ReadError::FromErrno(errno);
    count = static_cast<size_t>(result);
  } else if (offset < size_) {
    count = std::string_view(data_, size_).copy(out.data(), out.size(), offset);
  }
  if (count < out.size()) {
    throw ReadError(ErrorKind::kTruncated,
                    fmt::format("the file is truncated before byte {}", offset + out.size()));
  }
}

uint64_t FileView::LoadAfterReads(size_t offset) const {
  // GCC refuses a fence under ThreadSanitizer, which cannot see the kernel's reads in any case.
#ifndef __SANITIZE_THREAD__
  std::atomic_thread_fence(std::memory_order_acquire);
#endif
  return Load(offset, __ATOMIC_ACQUIRE);
}

void FileView::Verify(size_t size) const {
  if (!is_file()) return;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (faulted_ != 0 || static_cast<size_t>(Status().st_size) < size) {
    throw ReadError(ErrorKind::kTruncated, "the file was truncated while it was being read");
  }
}

}  // namespace vmpulse
