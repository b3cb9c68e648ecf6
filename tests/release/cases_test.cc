// What users could do with a release, they can still do: runs each release's cases/*.txt.
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <iomanip>
#include <sstream>

#include "release/case.h"
#include "release/releases.h"

namespace vmpulse::test {
namespace {

struct CaseStep {
  int line_number;
  std::string text;
};

// Splits a file into its paragraphs, and drops the comments.
std::vector<std::vector<CaseStep>> ParseCases(const std::string& text) {
  std::vector<std::vector<CaseStep>> cases(1);
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.empty()) {
      cases.emplace_back();
    } else if (!line.starts_with('#')) {
      cases.back().push_back({number, line});
    }
  }
  std::erase_if(cases, [](const auto& steps) { return steps.empty(); });
  return cases;
}

// Removes the case's "for" line and returns its words. A case without one runs once.
std::vector<std::string> TakeRepetitions(std::vector<CaseStep>& steps) {
  if (!steps.front().text.starts_with("for ")) return {""};
  std::vector<std::string> words;
  std::istringstream line(steps.front().text.substr(4));
  for (std::string word; line >> std::quoted(word);) words.push_back(word);
  steps.erase(steps.begin());
  return words;
}

using ReleasedUsage = ReleaseFileTest;

TEST_P(ReleasedUsage, StillWorks) {
  const Pki pki;
  pki.Issue("other", {.sans = "DNS:other"});
  const auto cases = ParseCases(Text());
  ASSERT_FALSE(cases.empty());
  for (std::vector<CaseStep> steps : cases) {
    for (const std::string& word : TakeRepetitions(steps)) {
      ReleaseCase run(GetParam().substr(0, GetParam().find('/')), pki);
      for (CaseStep step : steps) {
        RE2::GlobalReplace(&step.text, R"(\$EACH)", word);
        const testing::ScopedTrace trace(GetParam().c_str(), step.line_number, step.text);
        run.RunStep(step.text);
        if (HasFatalFailure()) return;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ReleasedUsage, testing::ValuesIn(ReleaseFiles("cases/")),
                         ReleaseFileTest::Name);

}  // namespace
}  // namespace vmpulse::test
