// Temporary files for one test.
#ifndef VMPULSE_TESTS_SUPPORT_SCRATCH_H_
#define VMPULSE_TESTS_SUPPORT_SCRATCH_H_

#include <string>
#include <string_view>
#include <vector>

namespace vmpulse::test {

// A new folder that any user may enter. The destructor removes it with its contents.
class Scratch {
 public:
  explicit Scratch(const std::string& parent = "/tmp");
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  // Writes a file, creating any missing parent folders, and returns its path.
  std::string Write(const std::string& name, std::string_view contents) const;

  // The paths of the entries, sorted.
  [[nodiscard]] std::vector<std::string> Files() const;

 private:
  std::string path_;
};

// Throws if the file cannot be read.
std::string Contents(const std::string& path);
std::string Fixture(const std::string& name);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_SCRATCH_H_
