// Getters and rules that misbehave cost only their own series.
#include "agent/integration/mbeans.h"

namespace vmpulse::test {
namespace {

Labels BeanProblem(const std::string& problem, const std::string& name) {
  return {{"problem", problem}, {"bean", "shop:type=Stock,name=" + name}, {"attribute", "Count"}};
}

Labels Dropped(const std::string& reason, int line) {
  return {{"reason", reason}, {"line", std::to_string(line)}};
}

double BeansThatAre(const Samples& samples, const std::string& state) {
  return samples.Number("vmpulse_agent_mbeans", {{"state", state}});
}

using BlockedGetter = MBeanTest;

TEST_P(BlockedGetter, IsNamedAndStopsNeitherOtherBeansNorTheExit) {
  ObservedJvm& jvm = Start(WithRules(kStockRules, "probes=default,mbeans"));
  jvm.Do("Managed.putMany shop/Stock/n 0 3");
  ASSERT_TRUE(Shows(jvm, kOrders, Named("n2"), "2"));
  jvm.Do("Managed.fault shop/Stock/n1 block");
  EXPECT_TRUE(Shows(jvm, kBeanProblem, BeanProblem("blocked", "n1"), "1"));
  jvm.Do("Managed.put shop/Stock/n2 20");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Text(kOrders, Named("n1")), "absent");
  EXPECT_EQ(samples.Text(kOrders, Named("n2")), "20");
  EXPECT_EQ(samples.Text("jmx_scrape_error"), "0");
  EXPECT_EQ(jvm.ReadAfterPoll().Sum(kErrors), 0);
}

FOR_SETUPS(BlockedGetter, {8, 25}, {false});

using BadGetters = MBeanTest;

TEST_P(BadGetters, ManyThatBlockOnOneThingTakeFewThreadsAndComeBack) {
  ObservedJvm& jvm = Start(WithRules(kStockRules));
  jvm.Do("Managed.putMany shop/Stock/n 0 100");
  jvm.Do("Managed.put shop/Till/other 1");
  ASSERT_TRUE(Shows(jvm, kOrders, Named("other"), "1"));
  jvm.Do("Managed.fault shop/Stock/ block");
  EXPECT_TRUE(Shows(jvm, "vmpulse_agent_mbeans", {{"state", "skipped"}}, "96"));
  WriteRules(std::string(kStockRules) + "# A reload must not try them again.\n");
  jvm.Do("Managed.put shop/Till/other 2");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(BeansThatAre(samples, "blocked"), 4);
  EXPECT_EQ(samples.Text(kOrders), "2");

  jvm.Do("Managed.openGate");
  EXPECT_TRUE(Eventually([&] { return jvm.Read().Select(kOrders).size() == 101; }));
  EXPECT_TRUE(Eventually([&] { return !jvm.Read().Has(kBeanProblem); }));
}

TEST_P(BadGetters, WithNoThreadLeftTheSeriesAreAbsentUntilTheBeansAreExcluded) {
  ObservedJvm& jvm = Start(WithRules("rules: [{pattern: '^(\\w+)<.*<>Count', name: $1_orders}]"));
  for (int i = 0; i < 34; ++i) jvm.Do("Managed.put domain" + std::to_string(i) + "/Stock/a 1");
  jvm.Do("Managed.put shop/Stock/a 1");
  ASSERT_TRUE(Shows(jvm, "shop_orders", {}, "1"));
  jvm.Do("Managed.fault domain block");
  ASSERT_TRUE(Eventually([&] { return jvm.Read().Text("jmx_scrape_error") == "1"; },
                         std::chrono::minutes(2)));
  EXPECT_FALSE(jvm.Read().Has("shop_orders"));
  EXPECT_EQ(jvm.Read().Select(kBeanProblem, {{"problem", "blocked"}}).size(), 32);
  WriteRules("{includeObjectNames: ['shop:*'], rules: [{pattern: Count, name: shop_orders}]}");
  EXPECT_TRUE(Shows(jvm, "shop_orders", {}, "1"));
  EXPECT_TRUE(Shows(jvm, "jmx_scrape_error", {}, "0"));
}

TEST_P(BadGetters, ABlockedBeanThatIsReplacedNoLongerCostsItsNameOrItsType) {
  ObservedJvm& jvm = Start(WithRules(kStockRules));
  jvm.Do("Managed.putMany shop/Stock/n 0 4");
  jvm.Do("Managed.fault shop/Stock/ block");
  ASSERT_TRUE(Shows(jvm, "vmpulse_agent_mbeans", {{"state", "blocked"}}, "4"));
  jvm.Do("Managed.removeMany shop/Stock/n 0 4");
  jvm.Do("Managed.put shop/Stock/n0 9");
  EXPECT_TRUE(Shows(jvm, kOrders, {}, "9"));
}

TEST_P(BadGetters, ManyThatTakeSecondsAllGetTheirSeries) {
  ObservedJvm& jvm = Start(WithRules(kStockRules));
  jvm.Do("Managed.putMany shop/Stock/n 0 6");
  jvm.Do("Managed.fault shop/Stock/ crawl");
  EXPECT_TRUE(Shows(jvm, "vmpulse_agent_mbeans", {{"state", "slow"}}, "6"));
  EXPECT_EQ(jvm.Read().Select(kOrders).size(), 6);
}

TEST_P(BadGetters, OneThatThrowsCostsOnlyItsAttribute) {
  ObservedJvm& jvm = Start(WithRules(kStockRules));
  jvm.Do("Managed.putMany shop/Stock/n 0 3");
  ASSERT_TRUE(Shows(jvm, kOrders, Named("n2"), "2"));
  jvm.Do("Managed.fault shop/Stock/n0 throw");
  jvm.Do("Managed.fault shop/Stock/n1 error");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Text(kOrders), "2");
  EXPECT_EQ(samples.Select("shop_size").size(), 3);
  EXPECT_EQ(samples.Text(kBeanProblem, BeanProblem("failed", "n0")), "1");
  EXPECT_EQ(samples.Text(kBeanProblem, BeanProblem("failed", "n1")), "1");

  jvm.Do("Managed.fault shop/Stock/ loader");
  EXPECT_EQ(AfterBeanPoll(jvm).Sum(kOrders), 3);
  EXPECT_EQ(BeansThatAre(jvm.Read(), "failed"), 0);
}

TEST_P(BadGetters, SlowOnesAreNamedAndReadBesideTheOthers) {
  ObservedJvm& jvm = Start(WithRules(kStockRules));
  jvm.Do("Managed.putMany shop/Stock/n 0 3");
  jvm.Do("Managed.fault shop/Stock/n1 slow");
  ASSERT_TRUE(Shows(jvm, kBeanProblem, BeanProblem("slow", "n1"), "1"));
  jvm.Do("Managed.put shop/Stock/n1 10");
  EXPECT_TRUE(Shows(jvm, kOrders, Named("n1"), "10"));
  // A poll that waited for the slow getter could never be this short.
  EXPECT_TRUE(Eventually([&] { return jvm.Read().Number("jmx_scrape_duration_seconds") < 0.3; }));
  jvm.Do("Managed.fault shop/Stock/n1 none");
  EXPECT_TRUE(Eventually([&] { return !jvm.Read().Has(kBeanProblem); }));
}

TEST_P(BadGetters, DearPollsStretchTheInterval) {
  ObservedJvm& jvm = Start(WithRules(kStockRules, "mbeans_interval=1s"));
  jvm.Do("Managed.putMany shop/Stock/n 0 8");
  jvm.Do("Managed.fault shop/Stock/ burn");
  EXPECT_TRUE(Eventually(
      [&] { return jvm.Read().Number("vmpulse_agent_mbean_poll_interval_seconds") > 1.1; }));
}

FOR_SETUPS(BadGetters, {17}, {false});

using BadRules = MBeanTest;

TEST_P(BadRules, WhatWouldFailAScrapeCostsOneSeriesAndIsCounted) {
  ObservedJvm& jvm = Start(WithRules(R"(rules:
- {pattern: 'name=(negative|good)><>Count', name: shop_orders, type: COUNTER, labels: {name: $1}}
- {pattern: 'name=twins><>Count', name: twins, labels: {a-b: x, a.b: z}}
- {pattern: 'name=colon><>Count', name: colon, labels: {'a:b': x}}
- {pattern: 'name=(group)><>Count', name: group_$3}
- {pattern: 'name=up><>Count', name: up}
- {pattern: 'name=pid><>Count', name: with_pid, labels: {pid: own}}
)"));
  jvm.Do("Managed.put shop/Stock/negative -1");
  for (const std::string name : {"good", "twins", "colon", "group", "up", "pid"}) {
    jvm.Do("Managed.put shop/Stock/" + name + " 1");
  }
  ASSERT_TRUE(Shows(jvm, "with_pid", {{"exported_pid", "own"}}, "1"));
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Text(kOrders), "1");
  for (const Labels& labels :
       {Dropped("negative_counter", 2), Dropped("bad_label", 3), Dropped("bad_label", 4),
        Dropped("bad_template", 5), Dropped("bad_name", 6)}) {
    EXPECT_EQ(samples.Text(kDroppedSeries, labels), "1") << labels.at("line");
  }
  EXPECT_EQ(samples.Sum(kDroppedSeries), 5);
  jvm.Do("Managed.put shop/Stock/negative 3");
  EXPECT_TRUE(Shows(jvm, kOrders, Named("negative"), "3"));
}

TEST_P(BadRules, OneThatExplodesMeetsTheCapAndLeavesRoomForOthers) {
  ObservedJvm& jvm = Start(WithRules(std::string(kStockRules) + R"(
- {pattern: 'Ledger, key=(\w+)><>Rows', name: shop_rows, labels: {row: $1}}
)",
                                     "mbeans_max_series=100"));
  jvm.Do("Managed.table 1000");
  ASSERT_TRUE(Shows(jvm, kDroppedSeries, Dropped("limit", 11), "920"));
  jvm.Do("Managed.putMany shop/Stock/n 0 12");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Select("shop_rows").size(), 80);
  EXPECT_EQ(samples.Select(kOrders).size() + samples.Select("shop_size").size(), 20);
  EXPECT_EQ(samples.Sum(kDroppedSeries), 924);

  jvm.Do("Managed.removeMany shop/Stock/n 0 2");
  EXPECT_TRUE(Eventually([&] { return jvm.Read().Sum(kDroppedSeries) == 920; }));
  EXPECT_EQ(AfterBeanPoll(jvm).Select(kOrders).size(), 10);
}

TEST_P(BadRules, APatternThatBacktracksWithoutEndIsCutOff) {
  ObservedJvm& jvm = Start(WithRules(R"(rules:
- {pattern: 'name=(.*a){20}\d><>Count', name: never}
- {pattern: 'shop.*Count', name: next_rule}
)"));
  jvm.Do("Managed.put shop/Stock/" + std::string(60, 'a') + " 1");
  EXPECT_TRUE(Shows(jvm, "next_rule", {}, "1"));
  EXPECT_GE(jvm.Read().Number("vmpulse_agent_mbean_pattern_cutoffs_total", {{"line", "2"}}), 1);
}

FOR_SETUPS(BadRules, {17}, {false});

}  // namespace
}  // namespace vmpulse::test
