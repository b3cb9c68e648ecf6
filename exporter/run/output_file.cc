#include "run/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "common/files.h"

namespace vmpulse::run {
namespace {

// Whether the path names a stream such as /dev/stdout. The shell's > or >> has already decided
// whether such a stream keeps its old contents, so it must not be truncated.
bool IsInheritedStream(const std::string& path) {
  const auto is_same = [&path](const char* stream) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, stream, ignored);
  };
  return path.starts_with("/dev/fd/") || is_same("/proc/self/fd/1") || is_same("/proc/self/fd/2");
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      is_new_(access(path_.c_str(), F_OK) != 0),
      appends_(IsInheritedStream(path_)) {
  Open();
}

OutputFile::~OutputFile() {
  if (is_new_) unlink(path_.c_str());
}

void OutputFile::Save(std::string_view bytes) {
  struct stat status{};
  if (fstat(fd_.get(), &status) == 0 && status.st_nlink == 0) Open();  // the command removed it
  const bool is_ready =
      appends_ || ftruncate(fd_.get(), 0) == 0 || errno == EINVAL;  // as for a pipe
  if (!is_ready || !WriteTo(fd_.get(), bytes)) Fail();
  is_new_ = false;
}

void OutputFile::Open() {
  fd_ = {};
  const int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC | (appends_ ? O_APPEND : 0);
  const UniqueFd opened(open(path_.c_str(), flags, 0666));
  // If a standard stream is closed, the file must not take its descriptor's number.
  if (opened) fd_ = UniqueFd(fcntl(opened.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!fd_) Fail();
}

void OutputFile::Fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
}

}  // namespace vmpulse::run
