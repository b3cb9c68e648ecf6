// The search for deadlocks, and what reading other threads costs a JVM in stops.
#include "agent/integration/waiting.h"

namespace vmpulse::test {
namespace {

constexpr const char* kDeadlocked = "jvm_threads_deadlocked";
constexpr const char* kDeadlockSites = "vmpulse_deadlocked_threads";

using Deadlocks = AgentTest;

TEST_P(Deadlocks, ThoseInACycleAreCountedWithTheirSitesAndThoseBehindThemAreNot) {
  ObservedJvm& jvm = Start({.options = "deadlock_interval=50ms",
                            .prepare = [](Jvm& early) { early.Do("Contention.deadlock"); }});
  ASSERT_TRUE(Becomes(jvm, kDeadlocked, {}, 4));
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_EQ(samples.Number("jvm_threads_deadlocked_monitor"), 2);
  EXPECT_EQ(samples.Number(kDeadlockSites, {{"class", "work.Contention$Gate"},
                                            {"site", "work.Contention.enterGate"}}),
            2);
  EXPECT_EQ(samples.Number(kDeadlockSites,
                           {{"class", "java.util.concurrent.locks.ReentrantLock$NonfairSync"},
                            {"site", "work.Contention.takeLock"}}),
            2);

  jvm.Do("Contention.deadlockAfterWait");
  EXPECT_TRUE(Becomes(jvm, "jvm_threads_deadlocked_monitor", {}, 4));
  if (jdk() < 21) return;
  jvm.Do("Virtual.deadlock");
  EXPECT_TRUE(Becomes(jvm, kDeadlockSites, At("work.Virtual.transfer"), 2));
  EXPECT_TRUE(Becomes(jvm, kDeadlocked, {}, 8));
}

FOR_SETUPS(Deadlocks);

using Stops = AgentTest;

// Before JDK 17, reading the stacks of the holder and of some waiters takes a few stops. After
// that, neither the ticks nor the searches need any.
TEST_P(Stops, APileUpIsWatchedAndSearchedWithoutStoppingTheJvm) {
  ObservedJvm jvm(GetParam(), {"deadlock_interval=50ms,stack_budget=50%",
                               {"-XX:+UseSerialGC", "-Xmn200m", "-XX:-UseBiasedLocking",
                                "-XX:+IgnoreUnrecognizedVMOptions", "-Xint"}});
  const auto stops = [&jvm] { return jvm.ReadAfterPoll().Number("vmpulse_safepoints_total"); };
  const double at_start = stops();
  jvm.Do("Outage.begin block platform platform 400");
  ASSERT_TRUE(Becomes(jvm, kBlocked, {}, 400));
  const auto watch = [&jvm] {
    return Reaches(jvm, kHolders, At("library.Journal.rotateInBlock"),
                   jvm.Read().Sum(kHolders) + 400 * 0.5);
  };
  // The JVM also stops by itself, at most once a second.
  EXPECT_TRUE(Eventually([&] {
    const double before = stops();
    return watch() && stops() == before;
  }));
  EXPECT_LE(stops() - at_start, jdk() < 17 ? 50 : 3);
  EXPECT_EQ(jvm.Read().Text(kDeadlocked), "0");
}

// With the least budget, the stacks of most of these threads are not read for minutes.
TEST_P(Stops, APileUpThatIsBeyondTheBudgetStillCountsAtEachPoll) {
  ObservedJvm jvm(GetParam(), {"stack_budget=0.1%", {"-XX:+UseSerialGC", "-Xint"}});
  jvm.Do("Outage.begin block platform platform 2000");
  const Labels site = At("library.Journal.writeInBlock");
  ASSERT_TRUE(Becomes(jvm, kBlocked, site, 2000));
  for (int i = 0; i < 3; ++i) {
    const Samples before = jvm.Read();
    ASSERT_TRUE(Reaches(jvm, kSiteSeconds, site, before.Sum(kSiteSeconds, site) + 1000));
    EXPECT_LT(jvm.Read().Sum(kMonitorSeconds) - before.Sum(kMonitorSeconds), 2000 * 5);
  }
}

FOR_SETUPS(Stops, kUsualJdks, {false});

}  // namespace
}  // namespace vmpulse::test
