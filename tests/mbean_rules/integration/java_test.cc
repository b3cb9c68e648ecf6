// Whatever is claimed about a pattern, a template or an ObjectName without a JVM, a JVM confirms.
#include <gmock/gmock.h>

#include <array>

#include "common/text.h"
#include "mbean_rules/integration/random_patterns.h"
#include "mbean_rules/object_names.h"
#include "mbean_rules/review.h"
#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

// Each name is tried with all these values.
constexpr auto kValues = std::to_array<std::string_view>(
    {"1", "-15", "0.5", "1.5E-11", "NaN", "-Infinity", "true", "false"});

// Another seed is chosen with --gtest_random_seed.
unsigned Seed() { return static_cast<unsigned>(GTEST_FLAG_GET(random_seed)); }

// Returns a line for each line of the input.
std::vector<std::string> AskJava(const std::string& mode, const std::string& input) {
  const Scratch folder;
  const std::string output = OutputOf(
      {"sh", "-c", R"(exec "$@" <"$0")", folder.Write("input", input), DefaultJava(),
       "-XX:TieredStopAtLevel=1", SourcePath("tests/mbean_rules/integration/Oracle.java"), mode});
  const std::vector<std::string_view> lines = Split(output, "\n");
  return {lines.begin(), lines.end()};
}

struct Trial {
  mbean_rules::Rule rule;
  std::vector<std::pair<std::string, std::string>> subjects;  // Each is a name and a value.
};

// The first subjects differ only in their number or boolean. The rest have strings.
Trial NewTrial(RandomPatterns& random) {
  const auto [pattern, text] = random.Sequence();
  Trial trial = {
      {.pattern = pattern,
       .name = random.OneOf({"n", "$1", "$1", "$1/$2", "$2/$3", "${n}", "$10", "$0", "$"})}};
  trial.rule.facts = FindFacts(trial.rule);
  const size_t colon = text.rfind(": ");
  const std::string name = random.OneOf({"", "d<k=v><>"}) + text.substr(0, colon);
  for (const std::string_view value : kValues) trial.subjects.emplace_back(name, value);
  trial.subjects.emplace_back(name, colon == std::string::npos ? "x" : text.substr(colon + 2));
  const size_t cut = text.rfind('>') + 1;
  trial.subjects.emplace_back(text.substr(0, cut), text.substr(cut));
  return trial;
}

bool HasInOrder(std::string_view text, const std::vector<std::string>& pieces) {
  return std::ranges::all_of(pieces, [&text](const std::string& piece) {
    const bool is_found = text.find(piece) != std::string_view::npos;
    text = After(text, piece);
    return is_found;
  });
}

// How many claims of each kind Java had a chance to refute.
struct Claims {
  int errors = 0;
  int bad_templates = 0;
  int name_literals = 0;
  int same_for_all_numbers = 0;
};

void CheckTrial(const Trial& trial, const std::string& answer, Claims& claims) {
  const auto review = mbean_rules::ReviewRuleFile("r.yml", {.rules = {trial.rule}});
  if (!review.errors.empty()) {
    ++claims.errors;
    EXPECT_EQ(answer, "invalid") << review.errors[0];
  }
  if (answer == "invalid" || answer == "endless") return;
  const mbean_rules::PatternFacts& facts = trial.rule.facts;
  const std::vector<std::string_view> results = Split(answer, "\t");
  ASSERT_EQ(results.size(), trial.subjects.size());
  for (size_t i = 0; i < results.size(); ++i) {
    const auto& [name, value] = trial.subjects[i];
    std::string subject = name;
    subject.append(": ").append(value);
    if (!facts.reads_numbers && i < kValues.size()) {
      EXPECT_EQ(results[i], results[0]) << subject;
    }
    if (results[i] == "no") continue;
    EXPECT_TRUE(HasInOrder(subject, facts.literals)) << subject;
    if (value.find('>') == std::string::npos && !facts.name_literals.empty()) {
      ++claims.name_literals;
      EXPECT_TRUE(HasInOrder(name, facts.name_literals)) << subject;
    }
    if (!review.warnings.empty()) {
      ++claims.bad_templates;
      EXPECT_EQ(results[i], "throws") << review.warnings[0];
    }
  }
  if (!facts.reads_numbers && results[0].starts_with('=')) ++claims.same_for_all_numbers;
}

TEST(JavaAgrees, WithAllThatIsClaimedOfRandomPatterns) {
  RandomPatterns random(Seed());
  std::vector<Trial> trials;
  std::string input;
  while (trials.size() < 10'000) {
    const Trial& trial = trials.emplace_back(NewTrial(random));
    input += trial.rule.pattern.value_or("") + "\t" + trial.rule.name.value_or("");
    for (const auto& [name, value] : trial.subjects) {
      input.append("\t").append(name).append(": ").append(value);
    }
    input += "\n";
  }
  const std::vector<std::string> answers = AskJava("patterns", input);
  ASSERT_EQ(answers.size(), trials.size());
  Claims claims;
  for (size_t i = 0; i < trials.size() && !HasFailure(); ++i) {
    SCOPED_TRACE(trials[i].rule.pattern.value_or("") + " with " + trials[i].rule.name.value_or(""));
    CheckTrial(trials[i], answers[i], claims);
  }
  EXPECT_THAT((std::array{claims.errors, claims.bad_templates, claims.name_literals,
                          claims.same_for_all_numbers}),
              testing::Each(testing::Gt(250)));
}

TEST(JavaAgrees, OnWhichObjectNamesAreValidAndWhichArePatterns) {
  RandomPatterns random(Seed());
  std::vector<std::string> names;
  std::string input;
  while (names.size() < 10'000) {
    std::string& name =
        names.emplace_back(random.OneOf({"d:", "d:a=", "d:b=", "*:", ":", "d", ""}));
    for (size_t count = random.Below(6); count > 0; --count) {
      name += random.OneOf(
          {"a", "n", ",a=", ",b=", "\"x\"", "*", ",*", "?", "=", ",", ":", "\"", "\\", " "});
    }
    input += name + "\n";
  }
  const std::vector<std::string> answers = AskJava("names", input);
  ASSERT_EQ(answers.size(), names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const mbean_rules::ObjectNameReading reading = mbean_rules::ReadObjectName(names[i]);
    const std::string kind = reading.has_wildcard ? "pattern" : "exact";
    ASSERT_EQ(reading.error ? "invalid" : kind, answers[i]) << names[i];
  }
}

}  // namespace
}  // namespace vmpulse::test
