// The parts of the waiting probes that need no JVM.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <initializer_list>
#include <string>

#include "jvm/probes/waiting/blame/lock_regions.h"
#include "jvm/probes/waiting/blame/wait_rule.h"
#include "jvm/probes/waiting/threads/quiet_executors.h"
#include "jvm/stacks/places.h"
#include "jvm/stacks/time_budget.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::jvm {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

// Takes names such as "java/lang/Thread.run", from the top of the stack down.
Stack StackOf(std::initializer_list<std::string> names) {
  std::deque<Frame> frames;
  for (const std::string& name : names) {
    const size_t dot = name.rfind('.');
    frames.push_back({name.substr(0, dot), name.substr(dot + 1), IsInJdkPackage(name)});
  }
  return Stack(frames);
}

bool IsWork(std::initializer_list<std::string> names, const WaitRule& rule = {}) {
  Stack stack = StackOf(names);
  return rule.IsWork(stack);
}

constexpr const char* kTake = "java/util/concurrent/LinkedBlockingQueue.take";
constexpr const char* kLatch = "java/util/concurrent/CountDownLatch.await";
constexpr const char* kWorker = "java/util/concurrent/ThreadPoolExecutor.runWorker";

TEST(WaitRule, ThreadsWithNothingToDoAreIdle) {
  EXPECT_FALSE(IsWork({}));
  EXPECT_FALSE(IsWork({kLatch, kWorker}));
  EXPECT_FALSE(IsWork({kTake, "a/Queue.acquireNext", "a/Pool.getTask", "a/Pool.runWorker"}));
  EXPECT_FALSE(IsWork({kLatch, "a/Cleaner.pause", "java/lang/Thread.run"}));
  EXPECT_FALSE(IsWork({kTake, "a/Consumer.run", kWorker}));
  EXPECT_FALSE(IsWork({kLatch, "a/Server.acquireShutdown", "a/App.main"}));
  EXPECT_FALSE(IsWork({kTake, "a/A.a", "a/A.b", "a/A.c", "a/A.borrow"}));
}

TEST(WaitRule, APoolADeepStackOrAResultInATaskIsWork) {
  EXPECT_TRUE(IsWork({kTake, "a/A.a", "a/A.b", "a/Pool.getConnection"}));
  EXPECT_TRUE(IsWork({kLatch, "a/Task.run", kWorker}));
  const std::string own = "a/A.a";
  EXPECT_FALSE(IsWork({kTake, own, own, own, own, own, own, own, own, own}));
  EXPECT_TRUE(IsWork({kTake, own, own, own, own, own, own, own, own, own, own}));
}

TEST(WaitRule, OnlyAWorkersOwnGetTaskMakesItIdle) {
  EXPECT_TRUE(IsWork(
      {kTake, "a/Pool.getConnection", "a/TaskController.getTask", "a/Servlet.service", kWorker}));
}

TEST(WaitRule, ABlockedThreadIsIdleOnlyIfItIsNamedOrIsKafkasHeartbeat) {
  const WaitRule rule{{}, ClassFilter::Parse("a.Janitor").value_or(ClassFilter())};
  const auto is_idle = [&rule](const std::string& name) {
    Stack stack = StackOf({"java/util/concurrent/locks/ReentrantLock.lock", "b/Client.poll", name});
    return rule.IsIdleWhileBlocked(stack);
  };
  EXPECT_FALSE(is_idle("a/Orders.run"));
  EXPECT_TRUE(is_idle("a/Janitor.run"));
  EXPECT_TRUE(is_idle(
      "org/apache/kafka/clients/consumer/internals/AbstractCoordinator$HeartbeatThread.run"));
}

TEST(WaitRule, TheOverrideNearestToTheTopDecides) {
  const WaitRule rule{ClassFilter::Parse("a.Pool.take:b").value_or(ClassFilter()),
                      ClassFilter::Parse("a").value_or(ClassFilter())};
  EXPECT_TRUE(IsWork({kTake, "a/Pool.take", "a/App.main"}, rule));
  EXPECT_FALSE(IsWork({kTake, "a/Pool.takeAll", "b/App.run"}, rule));
  EXPECT_TRUE(IsWork({kTake, "ab/Pool.borrow"}, rule));
}

TEST(Places, TheUnnamedPackageHasOnlyItsOwnClasses) {
  Places places;
  places.set_app(ClassFilter::OfPackage(""));
  Stack stack = StackOf({kTake, "org/Log.write", "org/Log.info", "Billing.pay", "Billing.main"});
  EXPECT_EQ(places.Find(stack).Labels(), JoinLabels({"org.Log.write", "Billing.pay"}));
  EXPECT_EQ(places.Find(stack, 4).Labels(), JoinLabels({"Billing.main", ""}));
}

TEST(LockRegions, EachLockOfAMethodHasItsNameAndItsOwnReleases) {
  const std::string bytes = test::Contents(test::BuildPath("java/work/Turns.class"));
  const bytecode::ClassFile file(bytes);
  const auto method = std::ranges::find(file.methods(), "holdLong", &bytecode::Method::name);
  const auto monitors = FindLockRegions(*method, file.constants(), true);
  const auto locks = FindLockRegions(*method, file.constants(), false);
  ASSERT_THAT(monitors, ElementsAre(testing::Field(&LockRegion::name, "work/Turns.MONITOR")));
  ASSERT_THAT(locks, ElementsAre(testing::Field(&LockRegion::name, "work/Turns.LOCK")));
  for (const LockRegion& region : {monitors[0], locks[0]}) {
    ASSERT_EQ(region.releases.size(), 2);
    EXPECT_FALSE(region.Holds(region.acquire));
    EXPECT_TRUE(region.Holds(region.releases[0] - 1));
    EXPECT_FALSE(region.Holds(region.releases[0]));
    EXPECT_FALSE(region.Holds(region.releases[1] + 1));
  }
  EXPECT_FALSE(monitors[0].Holds(locks[0].releases[0] - 1));
}

TEST(TimeBudget, AllowsItsBurstAndThenItsShare) {
  TimeBudget budget(20ms);
  budget.set_share(0.01);
  const Clock::time_point start = Clock::time_point() + 1h;
  int walks = 0;
  for (Clock::time_point now = start; now < start + 100s; now += 1ms) {
    for (; budget.HasRoom(now); ++walks) budget.Charge(100us, now);
  }
  EXPECT_NEAR(walks, (20ms + 1s) / 100us, 2);

  budget.Charge(520ms, start + 1h);
  EXPECT_FALSE(budget.HasRoom(start + 1h + 49s));
  EXPECT_TRUE(budget.HasRoom(start + 1h + 51s));
}

TEST(QuietExecutors, OneIsLeftAloneOnlyWhileNothingInItChanges) {
  QuietExecutors executors;
  Clock::time_point now = Clock::time_point() + 1h;
  for (int second = 0; second <= 100; ++second, now += 1s) {
    EXPECT_FALSE(executors.IsQuiet(1));
    executors.Record(1, 5, false, now);
    executors.Record(2, 5, second == 50, now);
    executors.Record(3, second / 50, false, now);
    executors.Regroup(now);
  }
  EXPECT_THAT((std::array{executors.IsQuiet(1), executors.IsQuiet(2), executors.IsQuiet(3)}),
              ElementsAre(true, false, false));
  executors.Record(1, 5, true, now);
  EXPECT_TRUE(executors.IsQuiet(1))
      << "it is in the tally of the quiet ones until they are read again";
  executors.Regroup(now);
  EXPECT_FALSE(executors.IsQuiet(1));
}

}  // namespace
}  // namespace vmpulse::jvm
