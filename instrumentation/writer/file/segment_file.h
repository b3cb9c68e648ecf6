// The file behind a segment: its folder, its space and its liveness lock.
#ifndef VMPULSE_WRITER_FILE_SEGMENT_FILE_H_
#define VMPULSE_WRITER_FILE_SEGMENT_FILE_H_

#include <sys/types.h>

#include <array>
#include <climits>
#include <cstddef>
#include <span>

#include "format/layout.h"

namespace vmpulse::segment {

// Functions that return int return 0 or an errno value. Not thread-safe.
class SegmentFile {
 public:
  // Makes a locked file of at least `size` bytes, under a name that readers ignore. A folder that
  // is null or empty means the default one.
  int Create(const char* folder, const Header& header, size_t size);

  // After Create, call exactly one of these. MakeVisible gives the file its final name. If that
  // fails, the file stays open but has no name.
  int MakeVisible();
  void Discard();

  // Reserves space, so that touching the first `size` bytes cannot raise SIGBUS.
  int Grow(size_t size);

  // These two are for a file that is not mapped.
  int Write(size_t offset, std::span<const std::byte> bytes);
  void Shrink(size_t size);

  [[nodiscard]] bool IsDeleted() const;

  // Closes the file and releases its lock.
  void Close();

  // For a forked child: closes the parent's file without changing it.
  void Detach();

  [[nodiscard]] bool is_open() const { return size_ != 0; }
  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] const char* path() const { return path_.data(); }

 private:
  int OpenFolder(const char* chosen);
  int Lock();
  bool KeepOpen();
  [[nodiscard]] bool Owns(int fd) const;

  int fd_ = -1;
  int folder_ = -1;  // open from Create to MakeVisible
  size_t size_ = 0;
  dev_t device_ = 0;
  ino_t inode_ = 0;
  void* lock_holder_ = nullptr;
  std::array<char, 64> hidden_name_{};  // a dot, then the final name
  std::array<char, PATH_MAX + 64> path_{};
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FILE_SEGMENT_FILE_H_
