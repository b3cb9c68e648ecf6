#ifndef VMPULSE_CONFIG_WATCHED_FILES_H_
#define VMPULSE_CONFIG_WATCHED_FILES_H_

#include <map>
#include <string>

namespace vmpulse::config {

// Reads files, and can tell later whether any of them has changed. It compares contents, so neither
// a replaced symbolic link nor a coarse timestamp hides a change.
class WatchedFiles {
 public:
  // Throws std::invalid_argument with the reason, which does not name the file.
  const std::string& Read(const std::string& path);

  [[nodiscard]] bool HaveChanged() const;

 private:
  struct Contents {
    std::string text;
    std::string error;

    bool operator==(const Contents&) const = default;
  };

  static Contents ReadNow(const std::string& path);

  std::map<std::string, Contents> contents_;
};

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_WATCHED_FILES_H_
