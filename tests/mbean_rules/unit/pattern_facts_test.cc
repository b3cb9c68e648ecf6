// The facts are as strong as the agent needs. The tests in ../integration show that they are true.
#include <gmock/gmock.h>

#include "mbean_rules/rule_file.h"

namespace vmpulse::mbean_rules {
namespace {

using Pieces = std::vector<std::string>;

PatternFacts FactsOf(const std::string& pattern, const std::string& name = "$1_$2_$3") {
  return FindFacts({.pattern = pattern, .name = name});
}

TEST(PatternFacts, LiteralsAreTheTextOutsideChoicesAndOptionalParts) {
  const std::vector<std::pair<std::string, Pieces>> cases = {
      {R"(^shop.(\w+)<type=(.+)><>(Sold): (\d+))", {"shop", "<type=", "><>Sold: "}},
      {R"(a\.b(?:, c=(\S*))?ds?e(f|g)(hi)+j)", {"a.b", "d", "e", "hi", "j"}},
      {R"(\Qa.(\E?b(?!c)d)", {"a.", "bd"}},
      {"ab(?i)<cd>", {"ab<", ">"}},
      {"aé?b[]|]c", {"a", "b", "c"}},
      {"ab|cd", {}},
      {"a)|(?:b", {}},
      {"(?x)a b", {}}};
  for (const auto& [pattern, pieces] : cases)
    EXPECT_EQ(FactsOf(pattern).literals, pieces) << pattern;
}

TEST(PatternFacts, NameLiteralsEndWhereAColonCouldComeAfterTheLastBracket) {
  const std::vector<std::pair<std::string, Pieces>> cases = {
      {"a<b=(.+)><>State: (on)", {"a<b=", "><>State"}},
      {R"(a<b=c:d><>(\d+)thPercentile)", {"a<b=c:d><>", "thPercentile"}},
      {"><>(.+)-total", {"><>"}},
      {"State", {}}};
  for (const auto& [pattern, pieces] : cases) {
    EXPECT_EQ(FactsOf(pattern).name_literals, pieces) << pattern;
  }
}

TEST(PatternFacts, APatternThatCannotEndInANumberDoesNotReadIt) {
  for (const char* pattern :
       {"a.b<type=(.+), name=(.+)><>Count", R"(<>(\w+))", "<>(.+):", "<>([^:]+)",
        "<>(.*): ", "<>(.+-total|.+-max)", "<>(.*)Count", R"(<type=((?!scope)\S*)><>Value)",
        "<>State: (up|down)", "(?i)<>count", ".*", "<>Count: .+", R"(<>(\w++))"}) {
    EXPECT_FALSE(FactsOf(pattern).reads_numbers) << pattern;
  }
  for (const char* pattern :
       {"<>(.+)", R"(<>Count: (\d+))", "<>Up: true", "<>A: [^0]", "ity", "<>A: (?!-)", R"(<>A: \b)",
        "<>(?=.*5)", "(?i)<>A: nan", "(.*)", R"((?:(?=(\d))x|>))", R"((a)\1)"}) {
    EXPECT_TRUE(FactsOf(pattern).reads_numbers) << pattern;
  }
}

TEST(PatternFacts, AValueThatIsCapturedCountsOnlyIfATemplateUsesIt) {
  EXPECT_FALSE(FactsOf("<>(.+): (?<v>.+)", "$1_\\$2").reads_numbers);
  for (const char* name : {"$2", "${v}", "$0", "$02"}) {
    EXPECT_TRUE(FactsOf("<>(.+): (?<v>.+)", name).reads_numbers) << name;
  }
}

}  // namespace
}  // namespace vmpulse::mbean_rules
