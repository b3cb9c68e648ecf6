// Real programs, with the rule files in the folder "rules".
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "mbeans/side_by_side.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Key;

constexpr auto kInterval = std::chrono::milliseconds(200);

std::string RulesFor(const std::string& program) {
  return Contents(SourcePath("tests/mbeans/rules/" + program + ".yml"));
}

// Returns the series on which the two agree.
ScrapedFamilies ExpectSame(SideBySide& both, Release release) {
  const Comparison result = both.Compare(release);
  EXPECT_EQ(result.their_failure, "");
  EXPECT_EQ(FirstLines(result.differences), "");
  EXPECT_EQ(result.dropped, 0);
  return result.ours;
}

ScrapedFamilies ExpectSame(SideBySide& both, Release release, const std::string& rules) {
  EXPECT_TRUE(both.SetRules(release, rules)) << both.jvm().Errors();
  return ExpectSame(both, release);
}

int CountPartitions(const ScrapedFamilies& families, const std::string& topic) {
  const auto sizes = families.find("kafka_log_log_size");
  if (sizes == families.end()) return 0;
  return static_cast<int>(std::ranges::count_if(
      sizes->second.series, [&](const auto& series) { return series.first.at("topic") == topic; }));
}

TEST(RealMbeans, KafkaGivesTheSameSeriesAsTopicsAreMadeAndDeleted) {
  SideBySide both(Programs().at("kafka"), kInterval);
  ScrapedFamilies families = ExpectSame(both, Release::k101, RulesFor("kafka"));
  EXPECT_EQ(CountPartitions(families, "orders"), 3);
  EXPECT_GT(CountSeries(families), 2000);

  both.Do({"KafkaClient", "createTopic", "returns", "4"});
  both.Do({"KafkaClient", "deleteTopics", "orders"});
  // The broker removes the beans some time after it has answered.
  EXPECT_TRUE(
      Eventually([&] { return CountPartitions(ReadOurs(both.AwaitPoll()), "orders") == 0; }));
  families = ExpectSame(both, Release::k101);
  EXPECT_EQ(CountPartitions(families, "returns"), 4);

  both.Do({"KafkaClient", "createTopic", "orders", "1"});
  families = ExpectSame(both, Release::k160, WithCachedRules(RulesFor("kafka")));
  EXPECT_EQ(CountPartitions(families, "orders"), 1);
}

TEST(RealMbeans, TomcatGivesTheSameSeries) {
  SideBySide both(Programs().at("tomcat"), kInterval);
  for (const Release release : {Release::k101, Release::k160}) {
    ScrapedFamilies families = ExpectSame(both, release, RulesFor("tomcat"));
    EXPECT_THAT(families, IsSupersetOf({Key("tomcat_version"), Key("tomcat_threads_max_threads"),
                                        Key("tomcat_sessions_active_sessions")}));
    EXPECT_EQ((families["tomcat_servlet_requests_total"]
                   .series[{{"context", "/shop"}, {"servlet", "files"}}]),
              1);
  }
}

TEST(RealMbeans, ZooKeeperGivesTheSameSeries) {
  SideBySide both(Programs().at("zookeeper"), kInterval);
  for (const Release release : {Release::k101, Release::k160}) {
    EXPECT_THAT(ExpectSame(both, release, RulesFor("zookeeper")),
                IsSupersetOf({Key("zookeeper_role"), Key("zookeeper_tree_NodeCount"),
                              Key("zookeeper_connection_PacketsReceived_total")}));
  }
}

TEST(RealMbeans, WithoutRulesEveryBeanGivesTheSameSeries) {
  SideBySide both(Programs().at("tomcat"), kInterval);
  for (const Release release : {Release::k101, Release::k160}) {
    const ScrapedFamilies families = ExpectSame(both, release, "{}\n");
    EXPECT_THAT(families, Contains(Key("java_lang_Memory_HeapMemoryUsage_used")));
    EXPECT_THAT(families, Contains(Key("Catalina_ThreadPool_maxThreads")));
  }
}

}  // namespace
}  // namespace vmpulse::test
