// The folders that describe past releases.
#ifndef VMPULSE_TESTS_RELEASE_RELEASES_H_
#define VMPULSE_TESTS_RELEASE_RELEASES_H_

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "common/text.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {

// Returns the files that are at `relative`, or in the folder `relative`, in any release's folder.
// The paths start at tests/release.
inline std::vector<std::string> ReleaseFiles(const std::string& relative) {
  const std::filesystem::path root = SourcePath("tests/release");
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string path = entry.path().lexically_relative(root);
    if (entry.is_regular_file() && After(path, "/").starts_with(relative)) files.push_back(path);
  }
  std::ranges::sort(files);
  return files;
}

inline std::string ReleasePath(const std::string& file) {
  return SourcePath("tests/release/" + file);
}

inline std::vector<std::string> NonEmptyLines(const std::string& text) {
  const std::vector<std::string_view> lines = Split(text, "\n");
  return {lines.begin(), lines.end()};
}

// A test with one instance for each file of ReleaseFiles.
class ReleaseFileTest : public testing::TestWithParam<std::string> {
 public:
  static std::string Name(const testing::TestParamInfo<std::string>& file) {
    std::string name = file.param.substr(0, file.param.rfind('.'));
    std::ranges::replace_if(name, [](char c) { return c == '/' || c == '.' || c == '-'; }, '_');
    return name;
  }

 protected:
  static std::string Text() { return Contents(ReleasePath(GetParam())); }
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_RELEASE_RELEASES_H_
