#include "attach/staging.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>

#include "common/files.h"
#include "procfs/process_root.h"

namespace vmpulse::attach {
namespace {

constexpr size_t kMaxReplyBytes = size_t{64} << 10;

bool CanHold(int folder, size_t code_bytes) {
  struct statvfs system{};
  if (fstatvfs(folder, &system) != 0) return false;
  const bool has_room =
      system.f_blocks == 0 || system.f_bavail * system.f_frsize > code_bytes + kMaxReplyBytes;
  return has_room && (code_bytes == 0 || (system.f_flag & ST_NOEXEC) == 0);
}

// A folder that an interrupted attach left behind is used again, but not another user's.
UniqueFd MakePrivateFolder(int parent, const std::string& name) {
  mkdirat(parent, name.c_str(), 0700);
  UniqueFd folder(openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  const bool is_private = folder && fstat(folder.get(), &status) == 0 &&
                          status.st_uid == geteuid() && (status.st_mode & 077) == 0;
  return is_private ? std::move(folder) : UniqueFd();
}

}  // namespace

Staging::Staging(const Target& target)
    : target_(target), name_(fmt::format(".vmpulse-attach-{}", target.status().inner_pid)) {
  for (const char* path : {"/tmp", "/var/tmp", "/dev/shm"}) {
    places_.push_back({path, OpenFolderInRoot(target.process(), path)});
  }
  // The reply's path is one of the agent's options, which commas separate.
  const std::string& own = target.temp_folder();
  if (own.find(',') == std::string::npos)
    places_.push_back({own, OpenFolderInRoot(target.process(), own)});
}

Staging::~Staging() {
  for (const std::string& file : files_) unlinkat(folder_.get(), file.c_str(), 0);
  if (parent_ != nullptr) unlinkat(parent_->fd.get(), name_.c_str(), AT_REMOVEDIR);
}

void Staging::Make(size_t code_bytes) {
  for (const Place& place : places_) {
    if (!CanHold(place.fd.get(), code_bytes)) continue;
    folder_ = MakePrivateFolder(place.fd.get(), name_);
    if (!folder_) continue;
    parent_ = &place;
    return;
  }
  if (code_bytes == 0) {
    throw target_.Error(
        "has no room for the agent's reply: its /tmp, /var/tmp and /dev/shm are all read-only or "
        "full");
  }
  throw target_.Error(
      "cannot see the agent, and its /tmp, /var/tmp and /dev/shm are all read-only, full or "
      "noexec. "
      "Mount the agent into it, at the path that it has here");
}

std::string Staging::Write(const std::string& name, std::string_view contents) {
  files_.push_back(name);
  unlinkat(folder_.get(), name.c_str(), 0);
  const UniqueFd file(
      openat(folder_.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700));
  std::string path = fmt::format("{}/{}/{}", parent_->path, name_, name);
  if (!file || !WriteTo(file.get(), contents)) {
    throw target_.Error(fmt::format("cannot be given {}: {}", path, ErrorText(errno)));
  }
  return path;
}

std::string Staging::Read(const std::string& name) const {
  const UniqueFd file(
      openat(folder_.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  return ReadFrom(file.get(), kMaxReplyBytes).value_or("");
}

}  // namespace vmpulse::attach
