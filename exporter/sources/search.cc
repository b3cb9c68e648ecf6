#include "sources/search.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "common/files.h"
#include "common/text.h"
#include "sources/hotspot/perf_counters.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxFilesPerFolder = 10'000;

std::string DefaultFolder(Source source) {
  return std::string(source == Source::kSegment ? segment::kDefaultParent : "/tmp");
}

const std::optional<std::vector<std::string>>& Chosen(Source source,
                                                      const config::PathSettings& paths) {
  return source == Source::kSegment ? paths.segments : paths.perfdata;
}

std::vector<std::string> FoldersToSearch(Source source, const config::PathSettings& paths) {
  if (const auto& chosen = Chosen(source, paths)) return *chosen;
  const char* own = source == Source::kSegment ? std::getenv("VMPULSE_DIR") : nullptr;
  return {own != nullptr && *own != '\0' ? own : DefaultFolder(source)};
}

std::string Join(const std::string& folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", name);
}

Unreadable NotAFile(mode_t mode) {
  if (S_ISLNK(mode)) return Unreadable::FromErrno(ELOOP);
  const char* kind = S_ISDIR(mode) ? "a folder" : S_ISFIFO(mode) ? "a FIFO" : "a socket or device";
  return {Fault::kNotAFile, fmt::format("it is {}, not a regular file", kind)};
}

}  // namespace

UniqueFd Candidate::Open() const {
  UniqueFd fd(openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat opened{};
  if (!fd || fstat(fd.get(), &opened) != 0) throw Unreadable::FromErrno(errno);
  if (!S_ISREG(opened.st_mode) || IdOf(opened) != IdOf(status)) throw Unreadable::FromErrno(ENOENT);
  return fd;
}

bool SearchesContainers(const config::PathSettings& paths) {
  return paths.containers.value_or(geteuid() == 0);
}

bool IsSearched(Source source, const std::string& path, const config::PathSettings& paths) {
  const auto holds_it = [&path](const std::string& folder) {
    return path.starts_with(Join(folder, ""));
  };
  return std::ranges::any_of(FoldersToSearch(source, paths), holds_it) ||
         (SearchesContainers(paths) && holds_it("/proc"));
}

std::string DescribeSearch(const config::PathSettings& paths) {
  const auto folders = [&paths](Source source) {
    const std::vector<std::string> list = FoldersToSearch(source, paths);
    return list.empty() ? "no folder" : fmt::format("{}", fmt::join(list, ", "));
  };
  return fmt::format("{} for segments and {} for hsperfdata{}", folders(Source::kSegment),
                     folders(Source::kPerfData),
                     SearchesContainers(paths) ? ", and inside containers" : "");
}

bool Search::InFolders(const config::PathSettings& paths) {
  bool success = true;
  for (const std::string& path : FoldersToSearch(source_, paths)) {
    const UniqueFd folder(open(path.c_str(), kFolderFlags));
    if (folder) {
      success &= Walk(folder, path, Depth::kParent);
    } else if (errno != ENOENT || Chosen(source_, paths)) {
      Report(path, Unreadable::FromErrno(errno));
      success = false;
    }
  }
  return success;
}

void Search::InContainer(const Container& container) {
  std::set<std::string> paths = {DefaultFolder(source_)};
  if (source_ == Source::kSegment) {
    paths.insert(container.segment_folders.begin(), container.segment_folders.end());
  }
  container_ = container.member;
  for (const std::string& path : paths) {
    // Most containers hold no VM, so a folder that is not there is no news.
    const UniqueFd folder = OpenFolderInRoot(container.member, path);
    if (folder) Walk(folder, container.member.Path("root") + path, Depth::kParent);
  }
  container_.reset();
}

bool Search::Walk(const UniqueFd& folder, const std::string& path, Depth depth) {
  struct stat status{};
  if (fstat(folder.get(), &status) == 0 && !walked_.insert(IdOf(status)).second) return true;

  // In a folder that other programs use too, their files are none of our business.
  const std::string_view folder_name = BaseName(path);
  const bool is_shared =
      depth == Depth::kParent &&
      (source_ == Source::kPerfData ? !IsUserFolder(folder_name)
                                    : folder_name == "shm" || folder_name == "tmp");
  size_t count = 0;
  const bool listed = ListFolder(folder.get(), [&](const char* name) {
    const std::string_view text = name;
    const bool is_ours = !is_shared || IsUserFolder(text) ||
                         (source_ == Source::kSegment && text.ends_with(segment::kFileSuffix));
    // A writer hides its file until it is complete, and Kubernetes keeps "..data" in volumes.
    if (text.starts_with('.') || !is_ours) return true;
    if (source_ == Source::kSegment && text.starts_with(hotspot::kFolderPrefix)) return true;
    if (++count > kMaxFilesPerFolder) return false;
    Examine(folder.get(), path, name, depth);
    return true;
  });
  if (!listed && errno != ENOENT) {
    Report(path, Unreadable::FromErrno(errno));
    return false;
  }
  if (count > kMaxFilesPerFolder) {
    Report(path, {Fault::kTooLarge, fmt::format("the folder holds more than the limit of {} files, "
                                                "and the rest are not read",
                                                kMaxFilesPerFolder)});
  }
  return count <= kMaxFilesPerFolder;
}

void Search::Examine(int folder, const std::string& folder_path, const char* name, Depth depth) {
  Candidate entry{folder, name, Join(folder_path, name), {}, container_};
  if (fstatat(folder, name, &entry.status, AT_SYMLINK_NOFOLLOW) != 0) {
    if (errno != ENOENT) Report(entry.path, Unreadable::FromErrno(errno));
  } else if (S_ISREG(entry.status.st_mode)) {
    visit_(entry);
  } else if (!S_ISDIR(entry.status.st_mode) || depth != Depth::kParent || !IsUserFolder(name)) {
    Report(entry.path, NotAFile(entry.status.st_mode));
  } else if (const UniqueFd inner(openat(folder, name, kFolderFlags | O_NOFOLLOW)); inner) {
    Walk(inner, entry.path, Depth::kFolder);
  } else if (errno != ENOENT) {
    Report(entry.path, Unreadable::FromErrno(errno));
  }
}

bool Search::IsUserFolder(std::string_view name) const {
  if (source_ == Source::kPerfData) return name.starts_with(hotspot::kFolderPrefix);
  return name.starts_with(segment::kUserFolderPrefix) &&
         ParseNumber<uid_t>(name.substr(segment::kUserFolderPrefix.size()));
}

void Search::Report(const std::string& path, const Unreadable& error) {
  problems_.push_back({source_, path, error});
}

}  // namespace vmpulse
