#include "discovery/search.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "common/files.h"
#include "discovery/formats.h"
#include "procfs/process_root.h"

namespace vmpulse {
namespace {

constexpr size_t kMaxFilesPerFolder = 10'000;

const SearchRule& RuleOf(const FileFormat& format) { return format.properties().search; }

// Returns nothing unless a flag or the configuration names the folders.
std::optional<std::vector<std::string>> ConfiguredFolders(const FileFormat& format,
                                                          const config::PathSettings& paths) {
  const auto setting = kFormats.at(RowOf(format)).folders;
  return setting == nullptr ? std::nullopt : paths.*setting;
}

std::vector<std::string> FoldersToSearch(const FileFormat& format,
                                         const config::PathSettings& paths) {
  if (auto configured = ConfiguredFolders(format, paths)) return *std::move(configured);
  const SearchRule& rule = RuleOf(format);
  const char* named = rule.folder_variable == nullptr ? nullptr : std::getenv(rule.folder_variable);
  return {std::string(named != nullptr && *named != '\0' ? named : rule.default_folder)};
}

// One volume may hold the files of several formats.
bool IsUserFolderOfAnother(const FileFormat& format, std::string_view name) {
  return std::ranges::any_of(kFormats, [&](const FormatRow& row) {
    return &row.format() != &format && RuleOf(row.format()).is_user_folder(name);
  });
}

std::string Join(const std::string& folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", name);
}

ReadError NotAFile(mode_t mode) {
  if (S_ISLNK(mode)) return ReadError::FromErrno(ELOOP);
  const char* kind = S_ISDIR(mode) ? "a folder" : S_ISFIFO(mode) ? "a FIFO" : "a socket or device";
  return {ErrorKind::kNotAFile, fmt::format("it is {}, not a regular file", kind)};
}

}  // namespace

UniqueFd Candidate::Open() const {
  UniqueFd fd(openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat opened{};
  if (!fd || fstat(fd.get(), &opened) != 0) throw ReadError::FromErrno(errno);
  if (!S_ISREG(opened.st_mode) || IdOf(opened) != IdOf(status)) throw ReadError::FromErrno(ENOENT);
  return fd;
}

bool SearchesContainers(const config::PathSettings& paths) {
  return paths.containers.value_or(geteuid() == 0);
}

bool IsSearched(const FileFormat& format, const std::string& path,
                const config::PathSettings& paths) {
  const auto holds_it = [&path](const std::string& folder) {
    return path.starts_with(Join(folder, ""));
  };
  return std::ranges::any_of(FoldersToSearch(format, paths), holds_it) ||
         (SearchesContainers(paths) && holds_it("/proc"));
}

std::string DescribeSearch(const config::PathSettings& paths) {
  std::vector<std::string> places;
  for (const FormatRow& row : kFormats) {
    const std::vector<std::string> folders = FoldersToSearch(row.format(), paths);
    places.push_back(fmt::format("{}{} for {}", folders.empty() ? "no folder" : "",
                                 fmt::join(folders, ", "), row.format().properties().many_files));
  }
  return fmt::format("{}{}", fmt::join(places, " and "),
                     SearchesContainers(paths) ? ", and inside containers" : "");
}

bool Search::InFolders(const config::PathSettings& paths) {
  bool success = true;
  for (const std::string& path : FoldersToSearch(format_, paths)) {
    const auto listing = List(path, {}, Depth::kSearchedFolder,
                              [&path] { return UniqueFd(open(path.c_str(), kFolderFlags)); });
    if (!listing) {
      success = false;
    } else if (listing->folder) {
      success &= Walk(*listing, path, Depth::kSearchedFolder);
    } else if (listing->error != ENOENT || ConfiguredFolders(format_, paths)) {
      AddError(path, ReadError::FromErrno(listing->error));
      success = false;
    }
  }
  return success;
}

void Search::InContainer(const Container& container) {
  std::set<std::string> paths = container.folders.at(RowOf(format_));
  paths.emplace(RuleOf(format_).default_folder);
  container_ = container.member;
  const PathGroup group{PathGroup::Kind::kFoldersOfContainer, container.mount_namespace};
  for (const std::string& inner_path : paths) {
    const std::string path = container.member.Path("root") + inner_path;
    const auto listing = List(path, group, Depth::kSearchedFolder,
                              [&] { return OpenFolderInRoot(container.member, inner_path); });
    // Most containers hold no VM, so a missing folder is not an error.
    if (listing && listing->folder) Walk(*listing, path, Depth::kSearchedFolder);
  }
  container_.reset();
}

std::optional<Search::Listing> Search::List(const std::string& path, PathGroup group, Depth depth,
                                            const std::function<UniqueFd()>& open_folder) {
  const SearchRule& rule = RuleOf(format_);
  const bool is_shared = depth == Depth::kSearchedFolder && rule.is_shared_folder(BaseName(path));
  Listing listing;
  const auto add = [&](std::string_view name) {
    const bool is_ours = !is_shared || rule.is_user_folder(name) ||
                         (!rule.file_suffix.empty() && name.ends_with(rule.file_suffix));
    // A writer hides its file until it is complete, and Kubernetes keeps "..data" in volumes.
    if (!name.starts_with('.') && is_ours && !IsUserFolderOfAnother(format_, name)) {
      listing.names.emplace_back(name);
    }
    return listing.names.size() <= kMaxFilesPerFolder;
  };
  const auto list = [&] {
    listing.folder = open_folder();
    const int fd = listing.folder.get();
    if (fd >= 0 && fstat(fd, &listing.status) == 0 &&
        !walked_.insert(IdOf(listing.status)).second) {
      return;
    }
    if (fd < 0 || !ListFolder(fd, add)) listing.error = errno;
  };
  if (!TryAccess({format_.source(), path, group}, list)) return std::nullopt;
  return listing;
}

bool Search::Walk(const Listing& listing, const std::string& path, Depth depth) {
  for (size_t i = 0; i < std::min(listing.names.size(), kMaxFilesPerFolder); ++i) {
    Examine(listing, path, listing.names[i].c_str(), depth);
  }
  if (listing.error != 0 && listing.error != ENOENT) {
    AddError(path, ReadError::FromErrno(listing.error));
    return false;
  }
  if (listing.names.size() <= kMaxFilesPerFolder) return true;
  AddError(path,
           {ErrorKind::kTooLarge, fmt::format("the folder holds more than the limit of {} files, "
                                              "and the rest are not read",
                                              kMaxFilesPerFolder)});
  return false;
}

void Search::Examine(const Listing& listing, const std::string& folder_path, const char* name,
                     Depth depth) {
  const int folder = listing.folder.get();
  Candidate entry{folder, name, Join(folder_path, name), {}, container_};
  const PathGroup group{PathGroup::Kind::kDevice, listing.status.st_dev};
  int error = 0;
  const auto look_up = [&] {
    if (fstatat(folder, name, &entry.status, AT_SYMLINK_NOFOLLOW) != 0) error = errno;
  };
  const auto open_folder = [&] {
    return UniqueFd(openat(folder, name, kFolderFlags | O_NOFOLLOW));
  };
  if (!TryAccess({format_.source(), entry.path, group}, look_up)) return;

  if (error != 0) {
    if (error != ENOENT) AddError(entry.path, ReadError::FromErrno(error));
  } else if (S_ISREG(entry.status.st_mode)) {
    visit_(entry);
  } else if (!S_ISDIR(entry.status.st_mode) || depth != Depth::kSearchedFolder ||
             !RuleOf(format_).is_user_folder(name)) {
    AddError(entry.path, NotAFile(entry.status.st_mode));
  } else if (const auto inner = List(entry.path, group, Depth::kUserFolder, open_folder)) {
    Walk(*inner, entry.path, Depth::kUserFolder);
  }
}

void Search::AddError(const std::string& path, const ReadError& error) {
  errors_.push_back({format_.source(), path, error});
}

}  // namespace vmpulse
