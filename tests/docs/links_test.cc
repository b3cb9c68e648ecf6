// Every link into the manual leads somewhere, and every page can be found from its contents.
#include <gmock/gmock.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "docs/text.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

namespace fs = std::filesystem;

struct Link {
  fs::path file;
  std::string anchor;  // Empty in a link to the whole file.
};

// Resolves `target`, as written in a link on `page`.
Link Resolve(const fs::path& page, const std::string& target) {
  const size_t hash = target.find('#');
  const std::string path = target.substr(0, hash);
  return {(path.empty() ? page : page.parent_path() / path).lexically_normal(),
          hash == std::string::npos ? "" : target.substr(hash + 1)};
}

std::string TextOutsideCodeBlocks(const fs::path& page) {
  std::string text = Contents(page);
  RE2::GlobalReplace(&text, "(?s)```.*?```", "");
  return text;
}

std::vector<Link> RelativeLinks(const fs::path& page) {
  std::vector<Link> links;
  for (const std::string& target : Captures(TextOutsideCodeBlocks(page), R"(\]\(([^)\s]+)\))")) {
    if (target.find("://") == std::string::npos) links.push_back(Resolve(page, target));
  }
  return links;
}

// Derives an anchor from each heading by GitHub's rules.
std::set<std::string> Anchors(const fs::path& page) {
  std::set<std::string> anchors;
  for (std::string heading : Captures(TextOutsideCodeBlocks(page), "(?m)^#+ (.*)$")) {
    RE2::GlobalReplace(&heading, R"([^\w -])", "");
    std::ranges::transform(heading, heading.begin(), [](unsigned char c) {
      return static_cast<char>(c == ' ' ? '-' : std::tolower(c));
    });
    anchors.insert(heading);
  }
  return anchors;
}

testing::AssertionResult Resolves(const Link& link) {
  if (!fs::exists(link.file)) return testing::AssertionFailure() << link.file << " does not exist";
  if (!link.anchor.empty() && !Anchors(link.file).contains(link.anchor)) {
    return testing::AssertionFailure() << link.file << " has no heading for #" << link.anchor;
  }
  return testing::AssertionSuccess();
}

std::set<fs::path> ManualPages() {
  std::set<fs::path> pages = {SourcePath("CONTRIBUTING.md")};
  for (const fs::path& file : SourceFiles("docs")) {
    if (file.extension() == ".md") pages.insert(file);
  }
  return pages;
}

// Resolves a path that is written relative to the repository's root.
Link FromRoot(const std::string& target) { return Resolve(SourcePath("README.md"), target); }

TEST(Docs, EveryRelativeLinkLeadsToAFileAndAHeading) {
  std::set<fs::path> pages = ManualPages();
  pages.insert(SourcePath("README.md"));
  int count = 0;
  for (const fs::path& page : pages) {
    for (const Link& link : RelativeLinks(page)) {
      EXPECT_TRUE(Resolves(link)) << "linked from " << page;
      ++count;
    }
  }
  EXPECT_GE(count, 100);
}

TEST(Docs, TheTableOfContentsLinksToEveryPage) {
  const fs::path contents = SourcePath("docs/README.md");
  std::set<fs::path> unlisted = ManualPages();
  unlisted.erase(contents);
  ASSERT_GE(unlisted.size(), 20);
  for (const Link& link : RelativeLinks(contents)) unlisted.erase(link.file);
  EXPECT_THAT(unlisted, testing::IsEmpty());
}

TEST(Docs, EveryAlertLinksToASectionOfTheRunbook) {
  int count = 0;
  for (const auto& group : YAML::LoadFile(SourcePath("deploy/prometheus/alerts.yml"))["groups"]) {
    for (const auto& rule : group["rules"]) {
      const Link link = FromRoot(rule["annotations"]["runbook_url"].as<std::string>());
      EXPECT_NE(link.anchor, "") << rule["alert"];
      EXPECT_TRUE(Resolves(link));
      ++count;
    }
  }
  EXPECT_GE(count, 10);
}

// tests/release is left out, because its fixtures name the pages as they were in the release.
TEST(Docs, EveryPageThatTheSourceNamesExists) {
  std::vector<fs::path> files = {SourcePath("CMakeLists.txt"), SourcePath("Dockerfile")};
  for (const char* folder :
       {".ci", "cmake", "config", "deploy", "exporter", "instrumentation", "scripts", "tests"}) {
    std::ranges::copy(SourceFiles(folder), std::back_inserter(files));
  }
  int count = 0;
  for (const fs::path& file : files) {
    if (file.string().starts_with(SourcePath("tests/release/"))) continue;
    for (const std::string& name :
         Captures(Contents(file), R"(\b(docs/[\w/-]+\.md(?:#[\w-]+)?))")) {
      EXPECT_TRUE(Resolves(FromRoot(name))) << "named in " << file;
      ++count;
    }
  }
  EXPECT_GE(count, 20);
}

}  // namespace
}  // namespace vmpulse::test
