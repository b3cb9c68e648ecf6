#include "support/scratch.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "common/files.h"
#include "support/paths.h"

namespace vmpulse::test {

Scratch::Scratch(const std::string& parent) : path_(parent + "/vmpulse-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot create " + path_);
  chmod(path_.c_str(), 0755);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::Write(const std::string& name, std::string_view contents) const {
  const std::filesystem::path path = *this / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::vector<std::string> Scratch::Files() const {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

std::string Contents(const std::string& path) {
  const auto contents = ReadFile(path, SIZE_MAX);
  if (!contents) throw std::runtime_error("cannot read " + path);
  return *contents;
}

std::string Fixture(const std::string& name) { return SourcePath("tests/fixtures/" + name); }

}  // namespace vmpulse::test
