#include "procfs/process_root.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>
#include <utility>

#include "common/files.h"
#include "common/text.h"

namespace vmpulse {
namespace {

// openat2 gives EAGAIN if anything on the machine is renamed or mounted while it follows "..".
constexpr int kMaxOpenTries = 128;

// Kernels before 5.6 cannot keep a symbolic link inside a root, so this follows no link.
UniqueFd OpenWithoutLinks(UniqueFd folder, const std::string& path) {
  for (const std::string_view name : Split(path, "/")) {
    errno = ELOOP;
    if (name == "..") return {};
    folder = UniqueFd(openat(folder.get(), std::string(name).c_str(), kFolderFlags | O_NOFOLLOW));
    if (!folder) break;
  }
  return folder;
}

}  // namespace

UniqueFd OpenFolderInRoot(const Process& process, const std::string& path) {
  UniqueFd root(open(process.Path("root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!root) return root;
  open_how how{.flags = kFolderFlags, .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  for (int tries = 1;; ++tries) {
    const auto fd =
        static_cast<int>(syscall(SYS_openat2, root.get(), path.c_str(), &how, sizeof how));
    if (fd >= 0) return UniqueFd(fd);
    if (errno == ENOSYS || errno == EPERM) return OpenWithoutLinks(std::move(root), path);
    if (errno != EAGAIN || tries == kMaxOpenTries) return {};
  }
}

UniqueFd OpenFileInRoot(const Process& process, const std::string& path) {
  const size_t name_start = path.rfind('/') + 1;
  const UniqueFd folder = OpenFolderInRoot(process, path.substr(0, name_start));
  const char* name = &path[name_start];
  struct stat status{};
  if (!folder || fstatat(folder.get(), name, &status, AT_SYMLINK_NOFOLLOW) != 0) return {};
  errno = EINVAL;
  if (!S_ISREG(status.st_mode)) return {};
  return UniqueFd(openat(folder.get(), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
}

}  // namespace vmpulse
