#include "common/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "common/unique_fd.h"

namespace vmpulse {

std::optional<std::string> ReadFrom(int fd, size_t limit) {
  std::string text;
  size_t used = 0;
  while (used < limit) {
    if (used == text.size()) text.resize(std::min(std::max<size_t>(2 * used, 2048), limit));
    const ssize_t size = read(fd, &text[used], text.size() - used);
    if (size < 0) return std::nullopt;
    if (size == 0) break;
    used += static_cast<size_t>(size);
  }
  text.resize(used);
  return text;
}

std::optional<std::string> ReadFile(const std::string& path, size_t limit) {
  const UniqueFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return fd ? ReadFrom(fd.get(), limit) : std::nullopt;
}

bool WriteTo(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(fd, bytes.data(), bytes.size());
    if (size <= 0) return false;
    bytes.remove_prefix(static_cast<size_t>(size));
  }
  return true;
}

bool ListFolder(int folder, const std::function<bool(const char* name)>& visit) {
  // The buffer is on the heap. On the stack, it would stay resident in each of the server's
  // threads.
  std::vector<char> chunk(8192);
  for (;;) {
    // glibc has a function for this only from 2.30 on, and the agent runs on 2.17.
    const ssize_t size = syscall(SYS_getdents64, folder, chunk.data(), chunk.size());
    if (size <= 0) return size == 0;
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(chunk.data() + offset);
      offset += entry->d_reclen;
      const std::string_view name = entry->d_name;
      if (name != "." && name != ".." && !visit(entry->d_name)) return true;
    }
  }
}

std::optional<int64_t> CountDescriptors(const std::string& fd_folder) {
  // From Linux 6.2 the folder's size is the count, which saves listing a server's every socket.
  struct stat status{};
  if (stat(fd_folder.c_str(), &status) == 0 && status.st_size > 0) return status.st_size;
  const UniqueFd folder(open(fd_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  int64_t count = 0;
  const bool is_listed = ListFolder(folder.get(), [&count](const char*) { return ++count > 0; });
  if (!is_listed || count == 0) return std::nullopt;
  return fd_folder == "/proc/self/fd" ? count - 1 : count;  // The listing opened one itself.
}

std::string_view BaseName(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  return path.substr(path.rfind('/') + 1);
}

// std::error_code would call glibc's strerror_r. That crashes the portable agent on musl, whose
// strerror_r has another return type.
std::string ErrorText(int error) { return strerror(error); }

}  // namespace vmpulse
