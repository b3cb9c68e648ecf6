// Exceptions, allocation and pauses, against counts that follow from the program or the JVM keeps.
#include "agent/integration/fixture.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using Events = AgentTest;

constexpr const char* kThrown = "vmpulse_exceptions_thrown_total";
constexpr const char* kBytes = "vmpulse_estimated_allocated_bytes_total";
constexpr const char* kObjects = "vmpulse_estimated_allocated_objects_total";

// Before an attach, the compilers have already made code for the JDK's own fillInStackTrace.
TEST_P(Events, StackTracesAreCountedWithTheirDepth) {
  ObservedJvm& jvm = Start({.prepare = [](Jvm& early) { early.Do("Throwing.fresh 30000 0"); }});
  const Samples before = jvm.Read();
  const double frames = Figures(jvm.Do("Throwing.fresh 20000 150")).at("frames");
  const Samples samples = jvm.Read();
  const auto growth = [&](const std::string& name, const Labels& labels = {}) {
    return samples.Sum(name, labels) - before.Sum(name, labels);
  };
  EXPECT_EQ(growth(kCaptures, Class("work.Throwing$Fresh")), 20000);
  // The JDK's own threads may make a few shallow ones meanwhile.
  const double shallow = growth("vmpulse_stack_trace_depth_bucket", {{"le", "128.0"}});
  EXPECT_EQ(growth("vmpulse_stack_trace_depth_bucket", {{"le", "256.0"}}) - shallow, 20000);
  EXPECT_NEAR(growth("vmpulse_stack_trace_depth_sum"), 20000 * frames, shallow * 128);
  EXPECT_EQ(samples.Number("vmpulse_stack_trace_max_depth"), frames);
  EXPECT_EQ(samples.Text(kThrown), "absent");

  jvm.Do("Throwing.overflow");
  EXPECT_GE(jvm.Read().Number(kCaptures, Class("work.Throwing$Reused")), 1);
}

TEST_P(Events, ThrowsAreCountedExactlyIfThatWasAskedForAtStartUp) {
  ObservedJvm jvm(GetParam(), {.options = "exceptions=exact"});
  jvm.Do("Throwing.reused 30000");
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Text(kCaptures, Class("work.Throwing$Reused")), "1");
  EXPECT_EQ(samples.Text(kThrown, Class("work.Throwing$Reused")),
            is_attached() ? "absent" : "30000");
  EXPECT_EQ(samples.Sum("vmpulse_agent_errors_total", {{"reason", "needs_restart"}}),
            is_attached());

  EXPECT_THAT(jvm.Attach("exceptions=on").output.find("needs a restart") != std::string::npos,
              !is_attached());
  const Result again = jvm.Attach("exceptions=exact");
  EXPECT_EQ(again.status, is_attached() ? 1 : 0);
  if (is_attached()) {
    EXPECT_THAT(again.errors, HasSubstr("it needs a restart, with exceptions=exact in -agentpath"));
  }
}

TEST_P(Events, EveryPauseThatTheJvmCountsIsInTheHistogram) {
  ObservedJvm& jvm = Start({.flags = {"-XX:+UseSerialGC", "-Xmn32m"}});
  const auto jvms = [&jvm](const char* name) {
    return Samples(RenderFiles({jvm.PerfDataPath()})).Sum(name);
  };
  ASSERT_EQ(jvms("vmpulse_gc_pauses_total"), 0);
  jvm.Do("allocate 400 1000");
  jvm.Do("collect");
  const Samples samples = jvm.Read();
  EXPECT_GT(jvms("vmpulse_gc_pauses_total"), 10);
  EXPECT_EQ(samples.Number("vmpulse_gc_pause_duration_seconds_count"),
            jvms("vmpulse_gc_pauses_total"));
  const double seconds = jvms("vmpulse_gc_pause_seconds_total");
  EXPECT_NEAR(samples.Number("vmpulse_gc_pause_duration_seconds_sum"), seconds,
              0.02 + seconds * 0.2);
}

// The interval is so long that only the wake-up after each pause can have read the collections.
TEST_P(Events, EachCollectionIsReadForItsPoolsOrCountedAsMissed) {
  ObservedJvm& jvm = Start({"interval=1h", {"-XX:+UseSerialGC", "-Xmn40m"}});
  jvm.Do("allocate 2000 100000");
  ASSERT_EQ(jvm.Wait(), 0);
  const Samples samples = jvm.Read();
  const Labels eden = {{"pool", "Eden Space"}};
  const double collections = samples.Sum("jvm_gc_collection_seconds_count");
  const double missed = samples.Number("vmpulse_agent_missed_collections_total");
  EXPECT_LT(missed, collections / 2);
  EXPECT_NEAR(samples.Number("jvm_memory_pool_allocated_bytes_total", eden) /
                  samples.Number("jvm_memory_pool_committed_bytes", eden),
              collections - missed, 1);
}

// Both probes listen to the event at the end of a pause.
TEST_P(Events, EitherProbeOfCollectionsGoesOnWhenTheOtherIsSwitchedOff) {
  ObservedJvm& jvm = Start({"interval=1h", {"-XX:+UseSerialGC"}});
  const auto pauses = [&jvm] {
    return jvm.Read().Number("vmpulse_gc_pause_duration_seconds_count");
  };
  const auto allocated = [&jvm] { return jvm.Read().Sum("jvm_memory_pool_allocated_bytes_total"); };
  AttachAndAwaitPoll(jvm, "gc=off");
  const double pauses_before = pauses();
  const double allocated_before = allocated();
  jvm.Do("collect");
  EXPECT_TRUE(Eventually([&] { return allocated() > allocated_before; }));
  EXPECT_EQ(pauses(), pauses_before);

  AttachAndAwaitPoll(jvm, "gc,pool_allocation=off");
  jvm.Do("collect");
  EXPECT_EQ(pauses(), pauses_before + 1);
}

FOR_SETUPS(Events);

using Allocation = AgentTest;

// About 7,500 samples of the small objects, whose standard error is then just over 1%.
TEST_P(Allocation, EstimatesAreCloseToThreadMXBean) {
  ObservedJvm& jvm = Start({.options = "allocation_sample=128k", .flags = {"-XX:+UseParallelGC"}});
  const double bytes = Figures(jvm.Do("Allocating.small 30000000")).at("bytes");
  jvm.Do("Allocating.large 50");
  const Samples samples = jvm.Read();
  EXPECT_NEAR(samples.Number(kBytes, Class("work.Allocating$Small")) / bytes, 1, 0.1);
  EXPECT_NEAR(samples.Number(kObjects, Class("work.Allocating$Small")) / 30e6, 1, 0.1);
  EXPECT_NEAR(samples.Number(kObjects, Class("double[]")), 50, 1.5);
}

FOR_SETUPS(Allocation, {11, 17, 21, 25});

}  // namespace
}  // namespace vmpulse::test
