#include "config/watched_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <utility>

#include "common/files.h"
#include "common/unique_fd.h"

namespace vmpulse::config {

WatchedFiles::Reading WatchedFiles::ReadNow(const std::string& path) {
  constexpr size_t kMaxBytes = size_t{1} << 20;
  const UniqueFd fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!fd || fstat(fd.get(), &status) != 0) return {.failure = ErrorText(errno)};
  if (!S_ISREG(status.st_mode)) return {.failure = "not a regular file"};
  auto text = ReadFrom(fd.get(), kMaxBytes + 1);
  if (!text) return {.failure = ErrorText(errno)};
  if (text->size() > kMaxBytes) return {.failure = "larger than 1 MiB"};
  return {.text = std::move(*text)};
}

const std::string& WatchedFiles::Read(const std::string& path) {
  if (!readings_.contains(path)) readings_.emplace(path, ReadNow(path));
  const Reading& reading = readings_.at(path);
  if (!reading.failure.empty()) throw std::invalid_argument(reading.failure);
  return reading.text;
}

bool WatchedFiles::HaveChanged() const {
  return std::ranges::any_of(readings_,
                             [](const auto& file) { return ReadNow(file.first) != file.second; });
}

}  // namespace vmpulse::config
