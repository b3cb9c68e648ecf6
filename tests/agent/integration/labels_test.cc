// Checks in real JVMs that the number of series stays bounded.
#include "agent/integration/fixture.h"
#include "support/exporter.h"
#include "support/jvms/web_load.h"

namespace vmpulse::test {
namespace {

// The JDK makes some exceptions of its own, when it loads classes.
auto IsAllOfOrAFewMore(double count) {
  return testing::AllOf(testing::Ge(count), testing::Le(count + 20));
}

using BoundedLabels = AgentTest;

TEST_P(BoundedLabels, LambdasAndProxiesShareASeries) {
  ObservedJvm& jvm = Start();
  jvm.Do("Generated.lambdasAndProxies");
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Text("vmpulse_monitor_waits_total", Class("work.Generated$$Lambda")), "2");
  EXPECT_EQ(samples.Text("vmpulse_monitor_waits_total",
                         Class(jdk() < 17 ? "com.sun.proxy.$Proxy" : "jdk.proxy.$Proxy")),
            "2");
}

// Only an attach makes the agent poll here.
TEST_P(BoundedLabels, NoiseOverflowsAndIsUnloadedAndANewClassGetsItsSeriesWithAllItsCounts) {
  ObservedJvm jvm(GetParam(), {.options = "interval=1h"});
  const auto after_two_polls = [&jvm] {
    for (int poll = 0; poll < 2; ++poll) AttachAndAwaitPoll(jvm, "");
    return jvm.Read();
  };
  jvm.Do("Generated.exceptions Warm 20 1");
  const double before = after_two_polls().Sum(kCaptures);
  jvm.Do("Generated.exceptions Noise 3000 2");
  const Samples noisy = after_two_polls();
  EXPECT_THAT(noisy.Sum(kCaptures) - before, IsAllOfOrAFewMore(6000));
  EXPECT_GE(noisy.Number(kCaptures, Class("__overflow__")), 6000);
  EXPECT_LE(noisy.Select(kCaptures).size(), 17);
  EXPECT_TRUE(Eventually([&] { return Figures(jvm.Do("Generated.unload")).at("left") == 0; }));

  jvm.Do("Throwing.fresh 3 0");
  AttachAndAwaitPoll(jvm, "");
  EXPECT_EQ(jvm.Read().Text(kCaptures, Class("work.Throwing$Fresh")), "absent");
  jvm.Do("Throwing.fresh 7200 0");  // That is two a second.
  AttachAndAwaitPoll(jvm, "");
  EXPECT_EQ(jvm.Read().Text(kCaptures, Class("work.Throwing$Fresh")), "7203");
}

TEST_P(BoundedLabels, TomcatUnderLoadHasUnder700Series) {
  ObservedJvm jvm(GetParam(), {.options = "interval=20ms"});
  WebLoad load(jvm);
  load.Run(20'000);
  Exporter exporter(Searching(jvm.folder(), "/tmp"));
  const std::string text = exporter.Get("/metrics").body;
  const Samples samples(text);
  EXPECT_EQ(samples.Text("vmpulse_vm_up", jvm.labels()), "1");
  EXPECT_GT(samples.Sum("vmpulse_safepoints_total", jvm.labels()), 0);
  const size_t series = Occurrences(text, "pid=\"" + std::to_string(jvm.pid()) + "\"");
  std::cout << series << " series\n";
  EXPECT_LT(series, 700);
  ExpectPromtoolAccepts(text);
  ExpectValidOpenMetrics(exporter.Get("/metrics", {"Accept: application/openmetrics-text"}).body);
}

FOR_SETUPS(BoundedLabels, {8, 11, 17, 21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
