// The comparison itself must miss nothing.
#include "mbeans/differences.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vmpulse::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> DifferencesFrom(const std::string& theirs) {
  return Differences(ReadOurs("# HELP m Text\n# TYPE m gauge\nm{a=\"1\",pid=\"7\",vm=\"v\"} 0.1\n"),
                     ReadTheirs(theirs));
}

TEST(MbeanComparison, FindsEachKindOfDifference) {
  const std::string head = "# HELP m Text\n# TYPE m gauge\n";
  const std::string series = "m{a=\"1\"} 1.0E-1\n";
  EXPECT_THAT(DifferencesFrom(head + series), ElementsAre());
  EXPECT_THAT(DifferencesFrom("# TYPE m gauge\n" + series), ElementsAre(HasSubstr("the help")));
  EXPECT_THAT(DifferencesFrom("# HELP m Text\n# TYPE m untyped\n" + series),
              ElementsAre(HasSubstr("the type")));
  EXPECT_THAT(DifferencesFrom(head + "m{a=\"1\"} 0.10000000000000002\n"),
              ElementsAre(HasSubstr("is 0.1 in vmpulse")));
  EXPECT_THAT(DifferencesFrom(head + "m{a=\"1\",b=\"\"} 0.1\n"),
              ElementsAre(HasSubstr("only jmx_exporter"), HasSubstr("only vmpulse")));
  EXPECT_THAT(DifferencesFrom("# TYPE n gauge\nn 0.1\n"),
              ElementsAre(HasSubstr("only jmx_exporter has n"), HasSubstr("only vmpulse has m")));
}

}  // namespace
}  // namespace vmpulse::test
