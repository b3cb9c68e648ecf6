// Reading a file that another process is writing, and may cut short at any moment.
#ifndef VMPULSE_FORMATS_FILE_VIEW_H_
#define VMPULSE_FORMATS_FILE_VIEW_H_

#include <sys/stat.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace vmpulse {

// The file is mapped, because an 8-byte load always sees a changing counter whole, and read() makes
// no such promise. If the file shrinks, the missing part reads as zeros instead of raising SIGBUS,
// and Verify fails.
//
// Methods throw ReadError. A thread may have one view at a time.
class FileView {
 public:
  FileView(int fd, size_t limit);
  // A view of this process's own memory. That cannot shrink, so no signal handler is installed.
  explicit FileView(std::span<const char> memory)
      : data_(const_cast<char*>(memory.data())), size_(memory.size()) {}
  ~FileView();
  FileView(const FileView&) = delete;
  FileView& operator=(const FileView&) = delete;

  // Makes the first `size` bytes readable. Earlier pointers into the view become invalid.
  void Require(size_t size);

  // Throws if the file shrank meanwhile. Call it after the last read, before using what was read.
  void Verify() const { Verify(size_); }
  // The same, for a reader that has used only the first `size` bytes of data().
  void Verify(size_t size) const;

  // Copies bytes from anywhere in the file, which may have grown, and throws if it is too short. It
  // does not use the mapping, so it neither fills a hole nor adds to the resident memory.
  void ReadAt(size_t offset, std::span<char> out) const;

  // Says that the reader has come this far in one pass through the file. The pages behind it leave
  // this process's resident memory, a few at a time, and come back if they are read again.
  void PassOver(size_t offset) const {
    if (offset < released_ || offset >= released_ + kReleaseBytes) ReleaseUpTo(offset);
  }

  // The size of the file when last looked at. This much may be read without Require.
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const char* data() const { return data_; }

  // Returns a copy, which cannot change between being checked and being used.
  template <typename T>
  [[nodiscard]] T Copy(size_t offset) const {
    T value;
    memcpy(&value, data_ + offset, sizeof value);
    return value;
  }

  // `offset` must be a multiple of 8.
  [[nodiscard]] uint64_t Load(size_t offset, int order = __ATOMIC_RELAXED) const {
    return __atomic_load_n(reinterpret_cast<const uint64_t*>(data_ + offset), order);
  }

  // A load that is ordered after all earlier reads and before all later ones.
  [[nodiscard]] uint64_t LoadAfterReads(size_t offset) const;

 private:
  static constexpr size_t kReleaseBytes = size_t{1} << 20;  // a multiple of every size of page

  void ReleaseUpTo(size_t offset) const;
  static void OnBusError(int signal, siginfo_t* info, void* context);
  [[nodiscard]] struct stat Status() const;
  void Map();
  [[nodiscard]] bool is_file() const { return fd_ >= 0; }

  int fd_ = -1;
  size_t limit_ = 0;
  char* data_ = nullptr;
  size_t size_ = 0;
  size_t hole_bytes_ = 0;
  mutable size_t released_ = 0;
  volatile std::sig_atomic_t faulted_ = 0;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_FILE_VIEW_H_
