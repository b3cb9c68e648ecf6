// vmpulse check-config --mbeans.
#include <gmock/gmock.h>

#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Result CheckRules(const std::string& text) {
  const Scratch folder;
  return Execute(Vmpulse({"check-config", "--mbeans", folder.Write("r.yml", text)}));
}

TEST(CheckRuleFile, AValidFileIsSummedUpAndItsWarningsDoNotFailIt) {
  const Result result = CheckRules(R"(ssl: false
includeObjectNames: ["shop:type=Till, name=*"]
excludeObjectNameAttributes: {"shop:*": [Secret]}
rules:
  - pattern: shop<type=(\w+)><>(\w+)
    name: shop_$3)");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output,
              AllOf(HasSubstr("r.yml is valid"), testing::ContainsRegex("rules +1\n"),
                    HasSubstr("The JVM has the last word")));
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("r.yml:1: ssl: has no effect"), HasSubstr("r.yml:2: a space beside"),
                    HasSubstr("r.yml:3: this ObjectName matches no bean"),
                    HasSubstr("r.yml:5: this rule gives no series, since the name has $3, but the "
                              "pattern has 2 groups")));
}

TEST(CheckRuleFile, EachBadPatternAndObjectNameIsNamedByItsLine) {
  const Result result = CheckRules(R"(excludeObjectNames: [shop]
rules:
  - pattern: shop<type=(\w+><>Sold
  - pattern: shop<type=[a-z><>Sold
  - pattern: "*")");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.output, "");
  EXPECT_THAT(result.errors, AllOf(HasSubstr("r.yml:1: not a valid ObjectName: it has no colon"),
                                   HasSubstr("r.yml:3: not a valid pattern: a ( is never closed"),
                                   HasSubstr("r.yml:4: not a valid pattern: a [ is never closed"),
                                   HasSubstr("r.yml:5: not a valid pattern: a *, + or ?")));
}

TEST(CheckRuleFile, AFileThatTheAgentRefusesFails) {
  const Result result = CheckRules("\nhostPort: localhost:9999");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr("r.yml:2: hostPort: "));
}

}  // namespace
}  // namespace vmpulse::test
