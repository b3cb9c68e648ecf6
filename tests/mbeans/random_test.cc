// Random rule files and random beans. --gtest_random_seed=N gives other ones.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "mbeans/random_rules.h"
#include "mbeans/side_by_side.h"

namespace vmpulse::test {
namespace {

constexpr int kRuleFiles = 30;
constexpr int kStatesPerFile = 3;

void ExpectSameSeriesFromRandomRules(Release release) {
  SideBySide both({}, std::chrono::milliseconds(10));
  // Without this bean none is slow, so the first whole poll after a change must be right.
  both.Do({"MadeUpBean", "remove", "java.lang:type=OperatingSystem"});
  Dice dice(static_cast<uint32_t>(2 * GTEST_FLAG_GET(random_seed) + static_cast<int>(release)));
  // A null fails the whole scrape of 1.6.0 if the bean has attributesAsLabels.
  RandomBeans beans(dice, /*has_nulls=*/release == Release::k101);
  std::string history;
  const auto change_beans = [&] {
    const std::vector<Command> commands = beans.Change();
    both.DoAll(commands);
    history += "The beans change:\n";
    for (const Command& words : commands) history += fmt::format("  {}\n", fmt::join(words, " "));
  };
  change_beans();

  size_t compared = 0;
  for (int file = 0; file < kRuleFiles && !testing::Test::HasFailure(); ++file) {
    const std::string rules = RandomRuleFile(dice, beans, release);
    SCOPED_TRACE("file " + std::to_string(file) + ":\n" + rules);
    ASSERT_TRUE(both.SetRules(release, rules)) << both.jvm().Errors();
    for (int state = 0; state < kStatesPerFile; ++state) {
      if (state > 0) change_beans();
      const Comparison result = both.Compare(release, /*patience=*/{});
      if (!result.their_failure.empty()) {
        // What fails jmx_exporter's scrape costs vmpulse only some series, and its scrape was
        // valid.
        // 1.6.0 also fails over the labels of a text value, which has no series to drop.
        const bool may_be_text =
            release == Release::k160 && result.their_failure.ends_with("duplicate label name");
        EXPECT_TRUE(result.dropped > 0 || may_be_text) << result.their_failure;
        break;
      }
      ASSERT_TRUE(result.differences.empty()) << "state " << state << ":\n"
                                              << FirstLines(result.differences) << history;
      compared += CountSeries(result.ours);
    }
  }
  testing::Test::RecordProperty("series", static_cast<int>(compared));
  EXPECT_GT(compared, 10 * kRuleFiles);
}

TEST(RandomMbeans, GiveTheSeriesOfJmxExporter101) {
  ExpectSameSeriesFromRandomRules(Release::k101);
}

TEST(RandomMbeans, GiveTheSeriesOfJmxExporter160WithItsLaterKeys) {
  ExpectSameSeriesFromRandomRules(Release::k160);
}

}  // namespace
}  // namespace vmpulse::test
