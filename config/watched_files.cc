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

WatchedFiles::Contents WatchedFiles::ReadNow(const std::string& path) {
  constexpr size_t kMaxBytes = size_t{1} << 20;
  const UniqueFd fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!fd || fstat(fd.get(), &status) != 0) return {.error = ErrorText(errno)};
  if (!S_ISREG(status.st_mode)) return {.error = "not a regular file"};
  auto text = ReadFrom(fd.get(), kMaxBytes + 1);
  if (!text) return {.error = ErrorText(errno)};
  if (text->size() > kMaxBytes) return {.error = "larger than 1 MiB"};
  return {.text = std::move(*text)};
}

const std::string& WatchedFiles::Read(const std::string& path) {
  if (!contents_.contains(path)) contents_.emplace(path, ReadNow(path));
  const Contents& contents = contents_.at(path);
  if (!contents.error.empty()) throw std::invalid_argument(contents.error);
  return contents.text;
}

bool WatchedFiles::HaveChanged() const {
  return std::ranges::any_of(contents_,
                             [](const auto& file) { return ReadNow(file.first) != file.second; });
}

}  // namespace vmpulse::config
