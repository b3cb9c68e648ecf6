// How the agent follows MBeans and their rule file. tests/mbeans compares the series with
// jmx_exporter's.
#include "agent/integration/mbeans.h"

#include <filesystem>

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

size_t BytesInFolder(const ObservedJvm& jvm) {
  size_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(jvm.folder()))
    bytes += file.file_size();
  return bytes;
}

using MBeans = MBeanTest;

TEST_P(MBeans, ComeAndGoAfterTheApplicationHasSetUpItsLoggingAndItsServer) {
  ObservedJvm& jvm = Start(WithRules(kStockRules, "probes=default,mbeans"));
  EXPECT_TRUE(Shows(jvm, "vmpulse_agent_limitation", Named("no_mbean_server"), "1"));
  EXPECT_TRUE(Shows(jvm, "jmx_scrape_error", {}, "1"));
  EXPECT_EQ(jvm.Do("Managed.setUpLate"), "true true\n");

  jvm.Do("Managed.put shop/Stock/a 5");
  jvm.Do("Managed.put shop/Stock/b 6");
  EXPECT_TRUE(Shows(jvm, kOrders, {{"kind", "Stock"}, {"name", "b"}}, "6"));
  jvm.Do("Managed.put shop/Stock/b 2");
  EXPECT_EQ(jvm.Do("Managed.forget shop/Stock/a"), "collected\n");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Text(kOrders), "2");
  EXPECT_EQ(samples.Text("shop_size"), "7");
  EXPECT_EQ(samples.Text("jmx_scrape_error"), "0");
  EXPECT_EQ(samples.Text("vmpulse_agent_limitation", Named("no_mbean_server")), "absent");
  EXPECT_EQ(samples.Text("vmpulse_agent_mbeans", {{"state", "failed"}}), "0");
  EXPECT_EQ(samples.Sum(kErrors), 0);

  EXPECT_EQ(jvm.Do("Managed.printUnwantedReads shop/Stock/b"), "0\n");
  for (const auto& file : std::filesystem::directory_iterator(jvm.folder())) {
    EXPECT_EQ(Occurrences(Contents(file.path()), "opensesame"), 0);
  }
}

FOR_SETUPS(MBeans);

using MBeanChanges = MBeanTest;

TEST_P(MBeanChanges, AStringInALabelAndADynamicBeansAttributesAreFollowed) {
  ObservedJvm& jvm = Start(WithRules(R"(rules:
- {pattern: '<>State: (\w+)', name: shop_state, value: 1, labels: {state: $1}}
- {pattern: 'Settings><>(\w+)', name: setting_$1}
)"));
  jvm.Do("Managed.put shop/Stock/a 5");
  jvm.Do("Managed.set first 1");
  EXPECT_TRUE(Shows(jvm, "shop_state", {{"state", "open"}}, "1"));
  EXPECT_TRUE(Shows(jvm, "setting_first", {}, "1"));
  jvm.Do("Managed.state shop/Stock/a closed");
  jvm.Do("Managed.set second 2");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Text("shop_state", {{"state", "closed"}}), "1");
  EXPECT_EQ(samples.Text("shop_state", {{"state", "open"}}), "absent");
  EXPECT_EQ(samples.Text("setting_second"), "2");
}

TEST_P(MBeanChanges, AHundredThousandBeansThatHaveGoneLeaveNothingBehind) {
  ObservedJvm jvm(GetParam(), WithRules(kStockRules, "mbeans_interval=200ms"));
  jvm.Do("Managed.put shop/Stock/lasting 1");
  ASSERT_TRUE(Shows(jvm, kOrders, Named("lasting"), "1"));
  const size_t bytes = BytesInFolder(jvm);
  for (int from = 0; from < 100'000; from += 20'000) {
    const std::string range =
        " shop/Stock/topic " + std::to_string(from) + " " + std::to_string(from + 20'000);
    jvm.Do("Managed.putMany" + range);
    ASSERT_TRUE(Eventually([&] { return BytesInFolder(jvm) > 20'000 * 80; }));
    jvm.Do("Managed.removeMany" + range);
    ASSERT_TRUE(Eventually([&] { return BytesInFolder(jvm) < 2 * bytes; }));
  }
  EXPECT_TRUE(Shows(jvm, kOrders, {}, "1"));
  EXPECT_TRUE(Eventually([&] { return BytesInFolder(jvm) <= bytes; }));
}

TEST_P(MBeanChanges, AChangedFileIsPutInForceAndABadOneIsNot) {
  ObservedJvm jvm(GetParam(), WithRules(kStockRules));
  jvm.Do("Managed.put shop/Stock/a 5");
  ASSERT_TRUE(Shows(jvm, kOrders, {}, "5"));
  WriteRules("rules:\n- {pattern: 'shop.*Count', name: renamed}\n");
  EXPECT_TRUE(Shows(jvm, "renamed", {}, "5"));
  EXPECT_FALSE(jvm.Read().Has(kOrders));

  WriteRules("");
  EXPECT_EQ(AfterBeanPoll(jvm).Text("renamed"), "5");
  WriteRules("rules:\n- {pattern: 'shop.*Count', name: other}\n- pattern: '\\p{Nothing}'\n");
  jvm.Do("Managed.put shop/Stock/a 6");
  const Samples samples = AfterBeanPoll(jvm);
  EXPECT_EQ(samples.Text("renamed"), "6");
  EXPECT_EQ(samples.Text("jmx_config_reload_success_total"), "1");
  EXPECT_GE(samples.Number("jmx_config_reload_failure_total"), 1);
  EXPECT_EQ(samples.Text("jmx_scrape_error"), "0");
  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_THAT(jvm.Errors(), HasSubstr("mbeans keeps its old rules: "));
  EXPECT_EQ(Occurrences(jvm.Errors(), "rules.yml:3: invalid pattern: "), 1) << jvm.Errors();
}

TEST_P(MBeanChanges, AFileThatIsBadFromTheStartIsReportedAndCanBeMended) {
  ObservedJvm jvm(GetParam(), WithRules("rules:\n- name: without_pattern\n"));
  jvm.Do("Managed.put shop/Stock/a 5");
  EXPECT_TRUE(Shows(jvm, "jmx_scrape_error", {}, "1"));
  WriteRules(std::string("httpServer: {authentication: {basic: {password: opensesame}}}\n") +
             kStockRules);
  EXPECT_TRUE(Shows(jvm, kOrders, {}, "5"));
  EXPECT_EQ(AfterBeanPoll(jvm).Text("jmx_scrape_error"), "0");
  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(Occurrences(jvm.Errors(), "mbeans has no rules: "), 1) << jvm.Errors();
  EXPECT_EQ(Occurrences(jvm.Errors(), "httpServer"), 1) << jvm.Errors();
  EXPECT_EQ(Occurrences(jvm.Errors(), "opensesame"), 0);
}

TEST_P(MBeanChanges, AnAttachSwitchesThemOffAndOnAndReportsABadFile) {
  ObservedJvm jvm(GetParam(), WithRules(kStockRules));
  jvm.Do("Managed.put shop/Stock/a 5");
  ASSERT_TRUE(Shows(jvm, kOrders, {}, "5"));
  const Result missing = jvm.Attach("mbeans=/missing/rules.yml");
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.errors, HasSubstr("mbeans keeps its old rules: "));
  EXPECT_EQ(AfterBeanPoll(jvm).Text(kOrders), "5");

  ASSERT_EQ(jvm.Attach("mbeans=off").status, 0);
  EXPECT_FALSE(jvm.Read().Has(kOrders));
  EXPECT_FALSE(jvm.Read().Has("jmx_scrape_error"));
  const std::string threads =
      "grep -l vmpulse-mbeans /proc/" + std::to_string(jvm.pid()) + "/task/*/comm";
  EXPECT_TRUE(Eventually([&] { return Execute({"sh", "-c", threads}).output.empty(); }));

  ASSERT_EQ(jvm.Attach("mbeans=" + WriteRules(kStockRules)).status, 0);
  EXPECT_TRUE(Shows(jvm, kOrders, {}, "5"));
  EXPECT_THAT(Execute({"sh", "-c", threads}).output, HasSubstr("/comm"));
}

TEST_P(MBeanChanges, DeletedFilesAreMadeAgainAndTheExitIsClean) {
  ObservedJvm jvm(GetParam(), WithRules(kStockRules));
  jvm.Do("Managed.put shop/Stock/a 5");
  ASSERT_TRUE(Shows(jvm, kOrders, {}, "5"));
  const auto visible_files = [&jvm] {
    return Occurrences(OutputOf({"ls", jvm.folder()}), ".vmpulse");
  };
  ASSERT_EQ(visible_files(), 2);
  OutputOf({"find", jvm.folder(), "-name", "[0-9]*", "-delete"});
  ASSERT_TRUE(Eventually([&] { return visible_files() == 2; }));
  EXPECT_TRUE(Shows(jvm, kOrders, {}, "5"));
  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Read().Text("vmpulse_vm_clean_exit"), "1");
}

TEST_P(MBeanChanges, TheAgentCreatesTheServerIfAskedAndNeedsNoRules) {
  ObservedJvm& jvm =
      Start({.options = "probes=none,mbeans,mbeans_server=create,mbeans_interval=20ms"});
  EXPECT_TRUE(Shows(jvm, "java_lang_Memory_Verbose", {}, "0"));
  const Samples samples = jvm.Read();
  EXPECT_GT(samples.Number("java_lang_Memory_HeapMemoryUsage_used"), 0);
  EXPECT_FALSE(samples.Has(kBeanProblem, {{"problem", "failed"}}));
  EXPECT_FALSE(samples.Has(kDroppedSeries));
}

TEST_P(MBeanChanges, NothingIsReadBeforeTheStartDelay) {
  ObservedJvm& jvm = Start(WithRules(std::string("startDelaySeconds: 2\n") + kStockRules));
  jvm.Do("Managed.put shop/Stock/a 5");
  ASSERT_TRUE(Shows(jvm, kOrders, {}, "5"));
  const Samples samples = jvm.Read();
  EXPECT_GT(samples.Number(kLastBeanPoll) - samples.Number("vmpulse_vm_start_time_seconds"), 1.5);
}

FOR_SETUPS(MBeanChanges, {17}, {false});

}  // namespace
}  // namespace vmpulse::test
