// Who waits and who holds, on platform threads, against workloads whose answer is known.
#include "agent/integration/waiting.h"

#include <cmath>
#include <thread>
#include <vector>

#include "support/exporter.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

// One of the ways in which library.Journal locks.
struct JournalLock {
  std::string kind;
  std::string lock_class;
  std::string waiter;
  std::string holder;
  const char* seconds;
};

const std::vector<JournalLock> kJournalLocks = {
    {"block", "library.Journal$Guard", "writeInBlock", "rotateInBlock", kMonitorSeconds},
    {"method", "library.Journal", "writeInMethod", "rotateInMethod", kMonitorSeconds},
    {"lock", "java.util.concurrent.locks.ReentrantLock$NonfairSync", "writeInLock", "rotateInLock",
     kParkSeconds},
    {"read", "java.util.concurrent.locks.ReentrantReadWriteLock$NonfairSync", "writeExclusively",
     "rotateAsReader", kParkSeconds}};

Labels WaitersOf(const JournalLock& lock) {
  Labels labels = At("library.Journal." + lock.waiter, "work.Outage.order");
  labels["class"] = lock.lock_class;
  return labels;
}

Labels HolderOf(const JournalLock& lock) {
  return At("library.Journal." + lock.holder, "work.Outage.maintain");
}

using Waiting = AgentTest;

TEST_P(Waiting, AnOutageShowsWhileItLastsWithItsWaitersAndItsHolder) {
  ObservedJvm& jvm = Start({.options = "app=work"});
  for (const JournalLock& lock : kJournalLocks) {
    SCOPED_TRACE(lock.kind);
    jvm.Do("Outage.begin " + lock.kind + " platform platform 20");
    ASSERT_TRUE(Becomes(jvm, kBlocked, WaitersOf(lock), 20));
    ASSERT_TRUE(Reaches(jvm, kHolders, HolderOf(lock), 10));
    const double during = jvm.Read().Number(lock.seconds, Class(lock.lock_class));
    ASSERT_TRUE(Reaches(jvm, lock.seconds, Class(lock.lock_class), during + 1));

    const double truth = Figures(jvm.Do("Outage.end")).at("blocked_seconds");
    const Samples samples = jvm.Read();
    EXPECT_NEAR(samples.Number(lock.seconds, Class(lock.lock_class)), truth, 0.05 * truth);
    EXPECT_NEAR(samples.Number(kSiteSeconds, At("library.Journal." + lock.waiter)), truth,
                0.05 * truth);
    EXPECT_FALSE(samples.Has(kHolders, At("library.Journal.flush")));
    EXPECT_FALSE(samples.Has(kHolders, At("library.Journal.flushInLock")));
    EXPECT_FALSE(samples.Has(kHolders, At("work.Outage.hang")));
  }
  EXPECT_TRUE(Becomes(jvm, kBlocked, {}, 0));
}

TEST_P(Waiting, WorkThatWaitsCountsAndIdleThreadsDoNotUnlessAnOptionSaysSo) {
  ObservedJvm& jvm = Start({.prepare = [](Jvm& early) { early.Do("Resources.begin platform"); }});
  const auto site = [](const std::string& method) { return At("work.Resources." + method); };
  for (const char* method : {"awaitPermit", "awaitLatch", "awaitFuture", "fillQueue",
                             "borrowFromQueue", "leaseFromMonitor"}) {
    ASSERT_TRUE(Reaches(jvm, kResourceWaits, site(method), 0.5)) << method;
  }
  EXPECT_EQ(jvm.Read().Select(kResourceWaits).size(), 6) << Show(jvm.Read(), {kResourceWaits});

  ASSERT_EQ(jvm.Attach("work_waits=work.Resources.consume,idle_waits=work.Resources").status, 0);
  ASSERT_TRUE(Reaches(jvm, kResourceWaits, site("consume"), 0.5));
  const Samples before = jvm.Read();
  ASSERT_TRUE(Reaches(jvm, kResourceWaits, site("consume"),
                      before.Sum(kResourceWaits, site("consume")) + 0.3));
  EXPECT_EQ(jvm.Read().Number(kResourceWaits, site("awaitPermit")),
            before.Number(kResourceWaits, site("awaitPermit")));
}

TEST_P(Waiting, AHolderInAnotherClassIsNamedAlsoAfterTheProbesWereOffUnlessItsWaitersAreIdle) {
  ObservedJvm& jvm =
      Start({.prepare = [](Jvm& early) { early.Do("Outage.begin foreign platform platform 5"); }});
  const Labels holder = At("library.Archiver.archive");
  ASSERT_TRUE(Reaches(jvm, kHolders, holder, 0.5));
  ASSERT_EQ(jvm.Attach("probes=none").status, 0);
  EXPECT_FALSE(jvm.Read().Has(kBlocked));
  ASSERT_EQ(jvm.Attach("probes=default").status, 0);
  EXPECT_TRUE(Reaches(jvm, kHolders, holder, jvm.Read().Sum(kHolders, holder) + 0.5));
  ASSERT_TRUE(Becomes(jvm, kBlocked, At("library.Journal.writeInBlock"), 5));
  EXPECT_FALSE(jvm.Read().Has(kHolders, At("library.Archiver.upload")));

  ASSERT_EQ(jvm.Attach("idle_waits=work.Outage.order").status, 0);
  EXPECT_TRUE(Becomes(jvm, kBlocked, {}, 0));
}

FOR_SETUPS(Waiting);

using LateAttach = AgentTest;

TEST_P(LateAttach, AnOutageThatHasAlreadyBegunShowsAndEnds) {
  for (const JournalLock& lock : {kJournalLocks[0], kJournalLocks[2]}) {
    SCOPED_TRACE(lock.kind);
    const auto begin = [&](Jvm& early) {
      early.Do("Outage.begin " + lock.kind + " platform platform 50");
    };
    ObservedJvm jvm(GetParam(), {.options = "app=work,stack_budget=50%", .prepare = begin});
    ASSERT_TRUE(Becomes(jvm, kBlocked, WaitersOf(lock), 50));
    EXPECT_TRUE(Reaches(jvm, kHolders, HolderOf(lock), 25));
    EXPECT_TRUE(Reaches(jvm, lock.seconds, Class(lock.lock_class), 25));
    const double since_begin = Figures(jvm.Do("Outage.end")).at("blocked_seconds");
    EXPECT_TRUE(Becomes(jvm, kBlocked, {}, 0));
    EXPECT_LT(jvm.Read().Sum(lock.seconds), since_begin);
  }
}

FOR_SETUPS(LateAttach, kUsualJdks, {true});

using ShortTurns = AgentTest;

// The shares come from samples, so the test goes on until there are enough.
TEST_P(ShortTurns, TheTimeIsRightAndTheHoldersShareIt) {
  for (const auto& [kind, seconds] :
       {std::pair("monitor", kMonitorSeconds), {"lock", kParkSeconds}}) {
    SCOPED_TRACE(kind);
    ObservedJvm jvm(GetParam(), {.options = "stack_budget=10%"});
    jvm.Do(std::string("Turns.begin ") + kind + " platform 300");
    EXPECT_TRUE(Shows(jvm, [&](const Samples& samples) {
      const double long_holds = samples.Sum(kHolders, At("work.Turns.holdLong"));
      const double both = long_holds + samples.Sum(kHolders, At("work.Turns.holdShort"));
      return both > 10 &&
             std::abs(long_holds / both - Figures(jvm.Do("Turns.print")).at("long_share")) < 0.1;
    }));
    jvm.Do("Turns.end");
    const double truth = Figures(jvm.Do("Turns.print")).at("blocked_seconds");
    const Samples samples = jvm.Read();
    EXPECT_NEAR(samples.Sum(seconds), truth, 0.2 * truth);
    EXPECT_NEAR(samples.Sum(kSiteSeconds), truth, 0.2 * truth);
    for (const char* innocent : {"prepare", "spin", "hold", "work"}) {
      EXPECT_FALSE(samples.Has(kHolders, At(std::string("work.Turns.") + innocent))) << innocent;
    }
  }
}

// The first waits use up what the budget has saved. After that, threads can read their own stacks
// for only a few of the waits.
TEST_P(ShortTurns, BeyondTheBudgetTheSitesComeFromSamples) {
  ObservedJvm jvm(GetParam(), {.options = "stack_budget=0.5%,holders=off"});
  jvm.Do("Turns.begin lock platform 100");
  ASSERT_TRUE(Reaches(jvm, "vmpulse_lock_parks_total", {}, 2000));
  const Samples before = jvm.Read();
  EXPECT_TRUE(Shows(jvm, [&before](const Samples& samples) {
    const double exact = samples.Sum(kParkSeconds) - before.Sum(kParkSeconds);
    const double sampled = samples.Sum(kSiteSeconds) - before.Sum(kSiteSeconds);
    return exact > 8 && std::abs(sampled / exact - 1) < 0.2;
  }));
  jvm.Do("Turns.end");
}

FOR_SETUPS(ShortTurns, kUsualJdks, {false});

class RealService : public AgentTest {
 protected:
  // Sends one request from each of so many threads, which end when they have their replies.
  std::vector<std::jthread> Send(int clients, int requests_each = 1) const {
    std::vector<std::jthread> threads;
    threads.reserve(static_cast<size_t>(clients));
    for (int i = 0; i < clients; ++i) {
      threads.emplace_back([this, requests_each] {
        HttpClient client;
        for (int k = 0; k < requests_each; ++k) EXPECT_EQ(client.Request(url_).status, 200);
      });
    }
    return threads;
  }

  // Sends requests into an incident until the family has risen enough, and then mends it. The rise
  // must match the requests' own clocks.
  void ExpectTimed(ObservedJvm& jvm, const char* family, const Labels& labels,
                   const std::string& clock, const std::function<void()>& meanwhile) const {
    jvm.Do("Shop.print");
    const double before = jvm.Read().Sum(family, labels);
    {
      const std::vector<std::jthread> clients = Send(30);
      meanwhile();
      EXPECT_TRUE(Reaches(jvm, family, labels, before + 120));
      jvm.Do("Shop.mend");
    }
    const double truth = Figures(jvm.Do("Shop.print")).at(clock);
    EXPECT_NEAR(jvm.Read().Sum(family, labels) - before, truth, 0.05 * truth);
  }

  std::string url_;
};

TEST_P(RealService, AStuckMonitorAndAnExhaustedPoolAreNamedAndAHealthyServiceIsNotBlamed) {
  const Scratch home;
  ObservedJvm jvm(GetParam(), {.options = "app=work,max_series=1000,stack_budget=10%",
                               .flags = {"-XX:TieredStopAtLevel=1"}});
  url_ = "http://127.0.0.1:" +
         std::to_string(std::lround(Figures(jvm.Do("Shop.start " + home.path())).at("port"))) +
         "/items";
  Send(1);
  jvm.Do("Shop.warmUp");
  const Samples started = jvm.ReadAfterPoll();
  Send(3, 300);
  EXPECT_LT(jvm.ReadAfterPoll().Sum(kResourceWaits) - started.Sum(kResourceWaits), 0.5)
      << Show(jvm.Read(), {kResourceWaits});
  EXPECT_TRUE(Becomes(jvm, kBlocked, {}, 0));

  jvm.Do("Shop.reload");
  ExpectTimed(jvm, kSiteSeconds, At("work.Shop.lookUpPrice"), "price_seconds", [&jvm] {
    EXPECT_TRUE(Becomes(jvm, kBlocked, At("work.Shop.lookUpPrice"), 30));
    EXPECT_TRUE(Reaches(jvm, kHolders, At("work.Shop.reloadPrices"), 15));
  });
  jvm.Do("Shop.leak");
  ExpectTimed(jvm, kResourceWaits,
              At("com.zaxxer.hikari.util.ConcurrentBag.borrow", "work.Shop.saveOrder"),
              "pool_seconds", [] {});
  EXPECT_TRUE(Becomes(jvm, kBlocked, {}, 0));
}

FOR_SETUPS(RealService, {8, 21, 25}, {false});

using Callers = AgentTest;

TEST_P(Callers, TheMainClassOrAFatJarsStartClassNamesTheApplication) {
  const Scratch folder;
  const auto app_of = [&](const Command& arguments) {
    Child jvm(QuickJava(jdk()) + arguments);
    jvm.ReadUntil("ready\n");
    return OutputOf(Vmpulse({"attach", std::to_string(jvm.pid()), "dir=" + folder.path()}));
  };
  const auto make_jar = [&](const std::string& name, const std::string& manifest) {
    OutputOf({JdkHome(17) + "/bin/jar", "-J-XX:TieredStopAtLevel=1", "cfm", folder / name,
              folder.Write("manifest", manifest), "-C", BuildPath("java"), "Subject.class"});
    return folder / name;
  };
  EXPECT_THAT(app_of(SubjectArguments()), HasSubstr("app: the unnamed package\n"));
  // The JDK's tool folds so long a line.
  const std::string package =
      "com.acme.a_package_whose_name_does_not_fit_on_one_line_of_a_manifest";
  const std::string jar =
      make_jar("my app.jar", "Main-Class: Subject\nStart-Class: " + package + ".Shop\n");
  EXPECT_THAT(app_of({"-jar", jar, "argument"}), HasSubstr("app: " + package + "\n"));
}

TEST_P(Callers, TheLabelIsLeftOutWhereItIsTheSiteOrUnknown) {
  ObservedJvm& jvm = Start({.options = "app=library"});
  const auto has_only_site = [&](const char* waiter) {
    return Shows(jvm, [&](const Samples& samples) {
      const auto found = samples.Select(kBlocked, At(std::string("library.Journal.") + waiter));
      return found.size() == 1 && !found[0].labels.contains("caller");
    });
  };
  jvm.Do("Outage.begin block platform platform 2");
  EXPECT_TRUE(has_only_site("writeInBlock"));
  jvm.Do("Outage.end");
  ASSERT_EQ(jvm.Attach("app=com.elsewhere").status, 0);
  jvm.Do("Outage.begin lock platform platform 2");
  EXPECT_TRUE(has_only_site("writeInLock"));
}

FOR_SETUPS(Callers, {8, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
