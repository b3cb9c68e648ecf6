#ifndef VMPULSE_CONFIG_WATCHED_FILES_H_
#define VMPULSE_CONFIG_WATCHED_FILES_H_

#include <map>
#include <string>

namespace vmpulse::config {

// Reads files, and can tell later whether any of them would now read otherwise. It compares
// contents, so neither a swapped link nor a coarse timestamp hides a change.
class WatchedFiles {
 public:
  // Throws std::invalid_argument with the reason, which does not name the file.
  const std::string& Read(const std::string& path);

  [[nodiscard]] bool HaveChanged() const;

 private:
  struct Reading {
    std::string text;
    std::string failure;

    bool operator==(const Reading&) const = default;
  };

  static Reading ReadNow(const std::string& path);

  std::map<std::string, Reading> readings_;
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_WATCHED_FILES_H_
