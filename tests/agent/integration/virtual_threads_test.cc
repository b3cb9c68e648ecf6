// Virtual threads as the agent treats them by default: sampled, and never kept alive.
#include <cmath>

#include "agent/integration/waiting.h"
#include "support/exporter.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

constexpr const char* kVirtual = "vmpulse_virtual_threads";
constexpr const char* kPinned = "vmpulse_virtual_thread_pinned_seconds_total";
constexpr const char* kLimitation = "vmpulse_agent_limitation";

Labels State(const std::string& state) { return {{"state", state}}; }

using VirtualThreads = AgentTest;

TEST_P(VirtualThreads, AbandonedOnesAreCollected) {
  ObservedJvm jvm(GetParam(), {.flags = {"-Xmx24m"}});
  jvm.Do("Virtual.abandon");
  EXPECT_TRUE(Eventually([&] {
    return Figures(jvm.Do("Virtual.printLiveHeap")).at("mebibytes") <= 4;
  })) << jvm.Do("Virtual.printLiveHeap");
  EXPECT_EQ(jvm.Read().Sum(kErrors), 0);
}

TEST_P(VirtualThreads, WhatIsGivenUpIsAbsentAndExplainedUntilExactIsAskedFor) {
  ObservedJvm& jvm = Start({.options = "allocation_sample=16k"});
  constexpr const char* kDurations = "vmpulse_monitor_contention_duration_seconds_count";
  constexpr const char* kAllocated = "vmpulse_estimated_allocated_bytes_total";
  jvm.Do("allocate 10 1000");
  EXPECT_TRUE(jvm.ReadAfterPoll().Has(kDurations));
  EXPECT_FALSE(jvm.Read().Has(kLimitation));
  EXPECT_FALSE(jvm.Read().Has(kVirtual));

  jvm.Do("Virtual.idle 1");
  ASSERT_TRUE(Becomes(jvm, kLimitation, {}, jdk() < 25 ? 3 : 1));
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_FALSE(samples.Has(kDurations));
  EXPECT_EQ(samples.Has(kAllocated), jdk() >= 25);
  EXPECT_EQ(samples.Number(kEnabled, Probe("allocation")), jdk() >= 25);
  EXPECT_EQ(samples.Sum(kErrors), 0);
  EXPECT_THAT(OutputOf(Vmpulse(Command{"list"} + Searching(jvm.folder(), jvm.folder()))),
              HasSubstr("virtual_threads=exact"));

  ASSERT_EQ(jvm.Attach("virtual_threads=exact").status, 0);
  ASSERT_TRUE(Becomes(jvm, kLimitation, {}, 0));
  EXPECT_TRUE(jvm.Read().Has(kDurations));
  EXPECT_TRUE(jvm.Read().Has(kAllocated));
}

// On JDK 21, each thread that blocks on a monitor needs a carrier of its own.
TEST_P(VirtualThreads, AnOutageShowsWhileItLasts) {
  ObservedJvm& jvm =
      Start({.options = "app=work", .flags = {"-Djdk.virtualThreadScheduler.parallelism=12"}});
  struct Case {
    std::string arguments;
    const char* seconds;
    const char* count;
    std::string lock_class;
    std::string waiter;
    std::string holder;
  };
  for (const Case& outage : {Case{"lock virtual virtual", kParkSeconds, "vmpulse_lock_parks_total",
                                  "java.util.concurrent.locks.ReentrantLock$NonfairSync",
                                  "writeInLock", jdk() < 25 ? "flushInLock" : "rotateInLock"},
                             Case{"block virtual virtual", kMonitorSeconds, kEnters,
                                  is_attached() ? "unspecified" : "library.Journal$Guard",
                                  "writeInBlock", "rotateInBlock"},
                             Case{"method platform platform", kMonitorSeconds, kEnters,
                                  "library.Journal", "writeInMethod", "rotateInMethod"}}) {
    SCOPED_TRACE(outage.arguments);
    const Labels lock = Class(outage.lock_class);
    jvm.Do("Outage.begin " + outage.arguments + " 10");
    ASSERT_TRUE(
        Becomes(jvm, kBlocked, At("library.Journal." + outage.waiter, "work.Outage.order"), 10));
    ASSERT_TRUE(Reaches(jvm, outage.seconds, lock, 30));
    EXPECT_TRUE(
        Reaches(jvm, kHolders, At("library.Journal." + outage.holder, "work.Outage.maintain"), 15));
    const double truth = Figures(jvm.Do("Outage.end")).at("blocked_seconds");
    ASSERT_TRUE(Reaches(jvm, outage.count, lock, 1));
    // Each end of a wait is seen up to a tick late.
    EXPECT_NEAR(jvm.Read().Sum(outage.seconds, lock), truth, 0.05 * truth + 10 * 0.3);
  }
  EXPECT_EQ(jvm.Read().Sum(kPinned, At("library.Journal.writeInBlock")) > 20, jdk() < 24);
}

TEST_P(VirtualThreads, WorkThatWaitsCountsAmongManyIdleThreads) {
  ObservedJvm& jvm = Start({.options = "stack_budget=10%", .prepare = [](Jvm& early) {
                              early.Do("Virtual.idle 5000");
                              early.Do("Resources.begin virtual");
                            }});
  for (const char* method : {"awaitPermit", "awaitLatch", "awaitFuture"}) {
    EXPECT_TRUE(Reaches(jvm, kResourceWaits, At(std::string("work.Resources.") + method), 0.3))
        << method;
  }
  EXPECT_FALSE(jvm.Read().Has(kResourceWaits, At("work.Virtual.receive")));
  EXPECT_TRUE(Becomes(jvm, kVirtual, State("live"), 5016));
}

TEST_P(VirtualThreads, APinnedOneIsNamedAndThoseBehindItAreQueued) {
  ObservedJvm& jvm = Start({.flags = {"-Djdk.virtualThreadScheduler.parallelism=1",
                                      "-Djdk.virtualThreadScheduler.maxPoolSize=1"},
                            .prepare = [](Jvm& early) { early.Do("Virtual.pin 7"); }});
  EXPECT_TRUE(Reaches(jvm, kPinned, At("work.Virtual$Settings.load"), 0.5));
  EXPECT_TRUE(Becomes(jvm, kVirtual, State("queued"), 7));
  EXPECT_TRUE(Becomes(jvm, kVirtual, State("live"), 8));
  EXPECT_FALSE(jvm.Read().Has(kResourceWaits)) << "sleeping is no wait for a resource";
}

FOR_SETUPS(VirtualThreads, {21, 25});

using VirtualTurns = AgentTest;

TEST_P(VirtualTurns, TheTimeIsRightAndTheHoldersShareIt) {
  for (const auto& [kind, seconds] :
       {std::pair("monitor", kMonitorSeconds), {"lock", kParkSeconds}}) {
    SCOPED_TRACE(kind);
    ObservedJvm jvm(GetParam(),
                    {"stack_budget=10%", {"-Djdk.virtualThreadScheduler.parallelism=6"}});
    jvm.Do(std::string("Turns.begin ") + kind + " virtual 300");
    EXPECT_TRUE(Shows(jvm, [&](const Samples& samples) {
      const auto truth = Figures(jvm.Do("Turns.print"));
      const double long_holds = samples.Sum(kHolders, At("work.Turns.holdLong"));
      const double both = long_holds + samples.Sum(kHolders, At("work.Turns.holdShort"));
      return both > 10 && std::abs(long_holds / both - truth.at("long_share")) < 0.1 &&
             std::abs(samples.Sum(seconds) / truth.at("blocked_seconds") - 1) < 0.2;
    })) << jvm.Do("Turns.print");
    jvm.Do("Turns.end");
    EXPECT_FALSE(jvm.Read().Has(kHolders, At("work.Turns.prepare")));
  }
}

TEST_P(VirtualTurns, ThreadsThatTheJdkDoesNotTrackAreCountedAndTheGapIsExplained) {
  ObservedJvm& jvm = Start({.flags = {"-Djdk.trackAllThreads=false"}});
  jvm.Do("Outage.begin lock platform virtual 3");
  EXPECT_TRUE(Becomes(jvm, kVirtual, State("live"), 3));
  EXPECT_TRUE(Becomes(jvm, kLimitation, {{"name", "untracked_virtual_threads"}}, 1));
}

FOR_SETUPS(VirtualTurns, {21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
