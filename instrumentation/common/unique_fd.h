#ifndef VMPULSE_COMMON_UNIQUE_FD_H_
#define VMPULSE_COMMON_UNIQUE_FD_H_

#include <unistd.h>

#include <utility>

namespace vmpulse {

// Owns a file descriptor, or none.
class UniqueFd {
 public:
  UniqueFd() = default;
  explicit UniqueFd(int fd) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  UniqueFd& operator=(UniqueFd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~UniqueFd() {
    if (fd_ >= 0) close(fd_);
  }

  explicit operator bool() const { return fd_ >= 0; }
  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_ = -1;
};

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_UNIQUE_FD_H_
