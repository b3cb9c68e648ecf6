// Finds the repository's files, and pieces of text in them.
#ifndef VMPULSE_TESTS_DOCS_TEXT_H_
#define VMPULSE_TESTS_DOCS_TEXT_H_

#include <re2/re2.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/paths.h"

namespace vmpulse::test {

// Returns every file below a folder of the repository, except those that npm installed.
inline std::vector<std::filesystem::path> SourceFiles(const std::string& folder) {
  std::vector<std::filesystem::path> files;
  for (std::filesystem::recursive_directory_iterator it(SourcePath(folder)), end; it != end; ++it) {
    if (it->path().filename() == "node_modules") it.disable_recursion_pending();
    if (it->is_regular_file()) files.push_back(it->path());
  }
  return files;
}

// Returns what the pattern's one group captures in each match.
inline std::vector<std::string> Captures(const std::string& text, const RE2& pattern) {
  std::vector<std::string> captures;
  re2::StringPiece rest = text;
  for (std::string capture; RE2::FindAndConsume(&rest, pattern, &capture);) {
    captures.push_back(capture);
  }
  return captures;
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_DOCS_TEXT_H_
