// Leaks of heap, direct memory and class loaders, against sizes that follow from the program.
#include "agent/integration/waiting.h"

namespace vmpulse::test {
namespace {

constexpr const char* kLive = "vmpulse_estimated_live_bytes";
constexpr const char* kDirect = "vmpulse_estimated_direct_bytes";
constexpr const char* kLoaders = "vmpulse_class_loaders";
constexpr double kMiB = 1 << 20;

const Labels kRows = {
    {"class", "long[]"}, {"site", "library.Store.newRow"}, {"caller", "work.Leaks.heap"}};

// The poll before the collection tells it apart from earlier pauses.
Samples AfterFullCollection(ObservedJvm& jvm) {
  std::ignore = jvm.ReadAfterPoll();
  jvm.Do("collect");
  return jvm.ReadAfterPoll();
}

using HeapLeaks = AgentTest;

// A leak has about 500 samples here, whose standard error is under 5%.
TEST_P(HeapLeaks, AreNamedOnlyOnceTheOldGenerationHasBeenCollected) {
  ObservedJvm& jvm =
      Start({"app=work,allocation_sample=64k", {"-XX:+UseSerialGC", "-Xmn8m", "-Xms200m"}});
  jvm.Do("Leaks.heap 32 1024");
  jvm.Do("Leaks.cache 64");
  for (int i = 0; i < 4; ++i) {
    jvm.Do("Leaks.garbage 64");
    std::ignore = jvm.ReadAfterPoll();
  }
  jvm.Do("Leaks.evict");
  const Samples promoted = jvm.ReadAfterPoll();
  EXPECT_EQ(Show(promoted, {kLive}), "");
  EXPECT_NEAR(
      promoted.Sum("vmpulse_estimated_site_allocated_bytes_total", At("work.Leaks.garbage")) / kMiB,
      256, 128);

  const Samples collected = AfterFullCollection(jvm);
  EXPECT_NEAR(collected.Sum(kLive, kRows) / kMiB, 32, 16) << Show(collected, {kLive});
  EXPECT_EQ(collected.Sum(kLive, At("work.Leaks.cache")), 0);
  EXPECT_EQ(collected.Sum(kLive, At("work.Leaks.garbage")), 0);

  jvm.Do("Leaks.release");
  EXPECT_EQ(AfterFullCollection(jvm).Text(kLive, kRows), "0");
}

// With this flag, System.gc() starts a concurrent cycle, which only a canary can tell of.
TEST_P(HeapLeaks, AreFoundByConcurrentCollectionsAndLargeArraysToo) {
  for (const char* collector : {"-XX:+UseG1GC", "-XX:+UseZGC"}) {
    ObservedJvm jvm(GetParam(), {"app=work,stack_budget=50%",
                                 {"-XX:+UnlockExperimentalVMOptions", collector, "-Xmx4g",
                                  "-XX:+ExplicitGCInvokesConcurrent"}});
    jvm.Do("Leaks.heap 32 4194304");
    jvm.Do("Leaks.cache 32");
    jvm.Do("Leaks.evict");
    EXPECT_TRUE(Eventually([&] {
      for (int i = 0; i < 4; ++i) jvm.Do("collect");
      return jvm.ReadAfterPoll().Sum(kLive, kRows) >= 24 * kMiB;
    })) << collector;
    EXPECT_NEAR(jvm.Read().Sum(kLive, kRows) / kMiB, 32, 8) << collector;
    EXPECT_EQ(jvm.Read().Sum(kLive, At("work.Leaks.cache")), 0) << collector;
  }
}

TEST_P(HeapLeaks, OneGrowingBufferIsNamedAlthoughItTakesMuchOfTheHeap) {
  ObservedJvm& jvm = Start({.flags = {"-XX:+UseG1GC", "-Xmx256m"}});
  jvm.Do("Leaks.buffer 64");
  EXPECT_NEAR(AfterFullCollection(jvm).Sum(kLive, At("work.Leaks.buffer")) / kMiB, 64, 1);
}

// No concurrent cycle runs here, so only young collections can free the arrays. Each takes 2 MiB.
TEST_P(HeapLeaks, DeadLargeArraysAreNotKeptFromYoungCollections) {
  ObservedJvm& jvm =
      Start({.flags = {"-XX:+UseG1GC", "-Xms512m", "-Xmx512m", "-Xmn16m",
                       "-XX:InitiatingHeapOccupancyPercent=100", "-XX:-G1UseAdaptiveIHOP"}});
  jvm.Do("Leaks.largeGarbage 600");
  const Labels old_generation = {{"pool", "G1 Old Gen"}};
  EXPECT_TRUE(Shows(jvm, [&](const Samples& samples) {
    jvm.Do("Leaks.garbage 20");
    return samples.Sum("jvm_gc_collection_seconds_count") > 2 &&
           samples.Sum("jvm_memory_pool_used_bytes", old_generation) < 100 * kMiB;
  }));
  EXPECT_EQ(jvm.Read().Sum("jvm_gc_collection_seconds_count", {{"gc", "G1 Old Generation"}}), 0);
}

FOR_SETUPS(HeapLeaks, {11, 17, 21, 25}, {false});

using OtherLeaks = AgentTest;

TEST_P(OtherLeaks, DirectMemoryIsNamedUntilItIsFreed) {
  Launch launch{"app=work"};
  if (jdk() >= 25) launch.flags = {"--sun-misc-unsafe-memory-access=allow"};
  ObservedJvm& jvm = Start(launch);
  const Labels buffers = At("library.Store.newBuffer", "work.Leaks.direct");
  jvm.Do("Leaks.direct 10 1048576");
  // JDK 8 and 11 allocate a byte more than was asked for.
  EXPECT_NEAR(jvm.ReadAfterPoll().Sum(kDirect, buffers), 10 * kMiB, 100);
  jvm.Do("Leaks.direct 10000 4096");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_NEAR(samples.Sum(kDirect, buffers) /
                  samples.Sum("jvm_buffer_pool_used_bytes", {{"pool", "direct"}}),
              1, 0.3);

  jvm.Do("Leaks.unsafe 1000");
  EXPECT_EQ(jvm.ReadAfterPoll().Sum(kDirect, At("work.Leaks.unsafe")), 8 * kMiB);
  jvm.Do("Leaks.release");
  jvm.Do("collect");
  EXPECT_TRUE(Becomes(jvm, kDirect, buffers, 0));
}

TEST_P(OtherLeaks, ClassLoadersCountOnlyIfTheyOutliveACollection) {
  ObservedJvm& jvm = Start({.prepare = [](Jvm& early) { early.Do("Leaks.loaders 20"); }});
  jvm.Do("Leaks.loaders 100");
  EXPECT_EQ(Show(jvm.ReadAfterPoll(), {kLoaders}), "");
  const Labels plugins = Class("work.Generated$Loader");
  const Samples samples = AfterFullCollection(jvm);
  EXPECT_EQ(samples.Sum(kLoaders, plugins), 60) << Show(samples, {kLoaders});
  EXPECT_EQ(samples.Sum("vmpulse_site_class_loaders", At("work.Generated$Loader.define")),
            is_attached() ? 50 : 60)
      << Show(samples, {"vmpulse_site_class_loaders"});

  jvm.Do("Leaks.release");
  EXPECT_EQ(AfterFullCollection(jvm).Text(kLoaders, plugins), "0");
}

FOR_SETUPS(OtherLeaks);

using LoadersBesideVirtualThreads = AgentTest;

TEST_P(LoadersBesideVirtualThreads, AreCountedOnlyWhereThatKeepsNoneAlive) {
  ObservedJvm& jvm = Start();
  jvm.Do("Virtual.idle 1");
  std::ignore = jvm.ReadAfterPoll();
  jvm.Do("Leaks.loaders 10");
  EXPECT_EQ(AfterFullCollection(jvm).Text(kLoaders, Class("work.Generated$Loader")),
            jdk() < 25 ? "absent" : "5");
  for (const char* probe : {"class_loaders", "live_heap", "allocation_sites"}) {
    EXPECT_EQ(jvm.Read().Number(kEnabled, Probe(probe)), jdk() >= 25) << probe;
  }
}

FOR_SETUPS(LoadersBesideVirtualThreads, {21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
