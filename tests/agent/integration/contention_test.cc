// Monitors and locks, against ThreadMXBean and the threads' own clocks.
#include "agent/integration/waiting.h"

namespace vmpulse::test {
namespace {

constexpr const char* kParks = "vmpulse_lock_parks_total";
constexpr const char* kLocks = "java.util.concurrent.locks.";

Labels Site(const std::string& method) { return {{"site", "work.Contention." + method}}; }

// The two clocks start and stop a few instructions apart, where a busy machine may run another
// thread.
void ExpectSameTime(double agents, double beans) { EXPECT_NEAR(agents, beans, 0.03 + beans * 0.2); }

using Contention = AgentTest;

TEST_P(Contention, MonitorsAgreeWithThreadMXBean) {
  ObservedJvm& jvm = Start();
  const auto bean = Figures(jvm.Do("Contention.monitor 40"));
  const Samples samples = jvm.Read();
  const Labels gate = Class("work.Contention$Gate");
  EXPECT_EQ(bean.at("blocked"), 40);
  EXPECT_EQ(samples.Number(kEnters, gate), bean.at("blocked"));
  ExpectSameTime(samples.Number(kMonitorSeconds, gate), bean.at("blocked_seconds"));
  EXPECT_NEAR(samples.Number(kSiteSeconds, Site("enterGate")),
              samples.Number(kMonitorSeconds, gate), 1e-9);

  const std::string histogram = "vmpulse_monitor_contention_duration_seconds";
  EXPECT_GE(samples.Number(histogram + "_count"), 40);
  EXPECT_NEAR(samples.Number(histogram + "_sum"), samples.Sum(kMonitorSeconds), 1e-6);
}

TEST_P(Contention, WaitsAgreeWithThreadMXBeanAndAreNotContention) {
  ObservedJvm& jvm = Start();
  const auto bean = Figures(jvm.Do("Contention.waits 30"));
  const Samples samples = jvm.Read();
  const Labels target = Class("work.Contention$WaitTarget");
  EXPECT_EQ(samples.Number("vmpulse_monitor_waits_total", target), bean.at("waited"));
  ExpectSameTime(samples.Number("vmpulse_monitor_wait_seconds_total", target),
                 bean.at("waited_seconds"));
  EXPECT_EQ(samples.Text(kEnters, target), "absent");
  EXPECT_EQ(samples.Text(kSiteSeconds, Site("waitOften")), "absent");
}

TEST_P(Contention, TheSiteIsTheFirstMethodOutsideTheJdk) {
  ObservedJvm& jvm = Start();
  jvm.Do("Contention.table 10");
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Number(kEnters, Class("java.util.Hashtable")), 10);
  EXPECT_NEAR(samples.Number(kSiteSeconds, Site("useTable")),
              samples.Number(kMonitorSeconds, Class("java.util.Hashtable")), 1e-9);
}

TEST_P(Contention, LocksAgreeWithThreadMXBeanAndIdleWaitsDoNotCount) {
  ObservedJvm& jvm = Start();
  jvm.Do("Contention.idle platform");
  EXPECT_EQ(jvm.Read().Sum(kParks), 0);

  for (const auto& [kind, blocker] : Labels{{"plain", "ReentrantLock$NonfairSync"},
                                            {"write", "ReentrantReadWriteLock$NonfairSync"},
                                            {"stamped", "StampedLock"}}) {
    const auto bean = Figures(jvm.Do("Contention.lock 20 " + kind));
    const Samples samples = jvm.Read();
    EXPECT_GE(bean.at("waited"), 20);
    EXPECT_EQ(samples.Number(kParks, Class(kLocks + blocker)), bean.at("waited")) << kind;
    ExpectSameTime(samples.Number(kParkSeconds, Class(kLocks + blocker)),
                   bean.at("waited_seconds"));
  }
  const Samples samples = jvm.Read();
  EXPECT_NEAR(samples.Number(kSiteSeconds, Site("takeLock")), samples.Sum(kParkSeconds), 1e-9);
}

FOR_SETUPS(Contention);

class ExactVirtualThreads : public AgentTest {
 protected:
  // On JDK 21 a virtual thread that blocks on a monitor keeps its carrier, so the test needs two.
  // On JDK 25 both threads share one.
  ObservedJvm& StartWithFewCarriers() {
    const std::string carriers = jdk() == 21 ? "2" : "1";
    return Start({.options = "virtual_threads=exact",
                  .flags = {"-Djdk.virtualThreadScheduler.parallelism=" + carriers},
                  .prepare = [](Jvm& jvm) { jvm.Do("Contention.idle virtual"); }});
  }

  // A thread's state is BLOCKED a moment before the agent gets the event, so the lower bound has
  // some slack.
  static void ExpectWithin(double seconds, const std::map<std::string, double>& clocks,
                           const std::string& kind) {
    EXPECT_GT(seconds, clocks.at(kind + "_least") * 0.8) << kind;
    EXPECT_LE(seconds, clocks.at(kind + "_most")) << kind;
  }
};

TEST_P(ExactVirtualThreads, EachIsTimedOnItsOwnMonitor) {
  ObservedJvm& jvm = StartWithFewCarriers();
  const auto clocks = Figures(jvm.Do("Contention.virtual 30 monitor"));
  const Samples samples = jvm.Read();
  for (const auto& [kind, name] : Labels{{"slow", "SlowGate"}, {"quick", "Gate"}}) {
    EXPECT_EQ(samples.Number(kEnters, Class("work.Contention$" + name)), 30);
    ExpectWithin(samples.Number(kMonitorSeconds, Class("work.Contention$" + name)), clocks, kind);
  }
  EXPECT_GT(samples.Number(kSiteSeconds, Site("enterGate")), clocks.at("slow_least"));
}

TEST_P(ExactVirtualThreads, EachIsTimedOnItsOwnLockAndIdleWaitsDoNotCount) {
  ObservedJvm& jvm = StartWithFewCarriers();
  jvm.Do("Contention.idle virtual");
  EXPECT_EQ(jvm.Read().Text(kSiteSeconds, Site("parkIdly")), "absent");
  const double before = jvm.Read().Sum(kParks);

  const auto clocks = Figures(jvm.Do("Contention.virtual 30 lock"));
  const Samples samples = jvm.Read();
  for (const auto& [kind, name] : Labels{{"slow", "FairSync"}, {"quick", "NonfairSync"}}) {
    ExpectWithin(samples.Number(kParkSeconds, Class(kLocks + ("ReentrantLock$" + name))), clocks,
                 kind);
  }
  EXPECT_EQ(samples.Sum(kParks) - before, 60);
  EXPECT_GT(samples.Number(kSiteSeconds, Site("takeLock")), clocks.at("slow_least"));
}

TEST_P(ExactVirtualThreads, OneThatIsPinnedIsCountedOnce) {
  ObservedJvm& jvm = StartWithFewCarriers();
  const double before = jvm.Read().Sum(kParks);
  jvm.Do("Contention.pinned");
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Sum(kParks) - before, 1);
  EXPECT_GT(samples.Number(kSiteSeconds, {{"site", "work.Contention$Initialiser.<clinit>"}}), 0.02);
}

FOR_SETUPS(ExactVirtualThreads, {21, 25});

}  // namespace
}  // namespace vmpulse::test
