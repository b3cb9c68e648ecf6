// Walks the folders in which VMs keep their files.
#ifndef VMPULSE_DISCOVERY_SEARCH_H_
#define VMPULSE_DISCOVERY_SEARCH_H_

#include <sys/stat.h>

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/unique_fd.h"
#include "config/settings.h"
#include "discovery/containers.h"
#include "discovery/watchdog.h"
#include "formats/file_format.h"

namespace vmpulse {

using FileId = std::pair<dev_t, ino_t>;
inline FileId IdOf(const struct stat& status) { return {status.st_dev, status.st_ino}; }

// A regular file that may be a VM's. Valid only during the call that it is passed to.
struct Candidate {
  int folder;
  const char* name;
  std::string path;
  struct stat status;
  std::optional<Process> container;  // a process of the container that the file was found in

  // Throws ReadError, also if the name now stands for something else.
  [[nodiscard]] UniqueFd Open() const;
};

bool SearchesContainers(const config::PathSettings& paths);

// Whether a file that a search found under this path would still be searched for.
bool IsSearched(const FileFormat& format, const std::string& path,
                const config::PathSettings& paths);

// Says for people where the search looks: "/dev/shm for segments and /tmp for hsperfdata".
std::string DescribeSearch(const config::PathSettings& paths);

// One search for the files of one format. A folder that can be reached in several ways is walked
// once. Below a folder that was given, no link is followed and only regular files are opened.
class Search {
 public:
  using Visit = std::function<void(const Candidate&)>;

  Search(const FileFormat& format, Visit visit, std::vector<PathError>& errors)
      : format_(format), visit_(std::move(visit)), errors_(errors) {}

  // Returns false if one of the folders could not be listed.
  bool InFolders(const config::PathSettings& paths);
  void InContainer(const Container& container);

 private:
  enum class Depth { kSearchedFolder, kUserFolder };

  struct Listing {
    UniqueFd folder;
    struct stat status{};
    std::vector<std::string> names;  // those to be examined
    int error = 0;                   // an errno value, from opening the folder if that is empty
  };

  // Returns nothing if the folder does not answer. A folder that was walked before has no names.
  std::optional<Listing> List(const std::string& path, PathGroup group, Depth depth,
                              const std::function<UniqueFd()>& open_folder);
  bool Walk(const Listing& listing, const std::string& path, Depth depth);
  void Examine(const Listing& listing, const std::string& folder_path, const char* name,
               Depth depth);
  void AddError(const std::string& path, const ReadError& error);

  const FileFormat& format_;
  Visit visit_;
  std::vector<PathError>& errors_;
  std::set<FileId> walked_;
  std::optional<Process> container_;
};

}  // namespace vmpulse

#endif  // VMPULSE_DISCOVERY_SEARCH_H_
