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

TEST_P(BoundedLabels, NoiseOverflowsAndIsUnloadedAndAHotClassStillGetsItsSeries) {
  ObservedJvm jvm(GetParam(), {.options = "interval=1h"});
  jvm.Do("Generated.exceptions Warm 20 1");
  const double before = jvm.Read().Sum(kCaptures);
  jvm.Do("Generated.exceptions Noise 3000 2");
  const Samples noisy = jvm.Read();
  EXPECT_THAT(noisy.Sum(kCaptures) - before, IsAllOfOrAFewMore(6000));
  EXPECT_GE(noisy.Number(kCaptures, Class("__overflow__")), 6000);
  EXPECT_LE(noisy.Select(kCaptures).size(), 17);
  EXPECT_TRUE(Eventually([&] { return Figures(jvm.Do("Generated.unload")).at("left") == 0; }));

  ASSERT_EQ(jvm.Attach("interval=50ms").status, 0);
  const double quiet = jvm.ReadAfterPoll().Sum(kCaptures);
  double thrown = 0;
  EXPECT_TRUE(Eventually([&] {
    jvm.Do("Throwing.fresh 1000 0");
    thrown += 1000;
    return jvm.Read().Sum(kCaptures, Class("work.Throwing$Fresh")) > 0;
  }));
  EXPECT_LT(jvm.Read().Sum(kCaptures, Class("work.Throwing$Fresh")), thrown);
  EXPECT_THAT(jvm.Read().Sum(kCaptures) - quiet, IsAllOfOrAFewMore(thrown));
}

// At this interval the caps see as many polls as they would in a quarter of an hour.
TEST_P(BoundedLabels, TomcatUnderLoadHasAtMost500Series) {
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
  EXPECT_LE(series, 500);
  ExpectPromtoolAccepts(text);
  ExpectValidOpenMetrics(exporter.Get("/metrics", {"Accept: application/openmetrics-text"}).body);
}

FOR_SETUPS(BoundedLabels, {8, 11, 17, 21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
