// The parts of bytecode counting that need no JVM.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <vmpulse/vmpulse.h>

#include <thread>

#include "jvm/bytecode/counting/method_series.h"
#include "jvm/bytecode/counting/slabs.h"
#include "jvm/bytecode/planning/class_planner.h"
#include "jvm/options/options.h"
#include "support/paths.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::jvm::bytecode {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(BytecodeOption, TakesPackagesAsPeopleTypeThem) {
  Options options;
  EXPECT_EQ(options.mode(probe::bytecode), ProbeMode::kOff);
  EXPECT_THAT(options.Apply("bytecode= com.acme.* : org/h2/:a.b.**::Main"), IsEmpty());
  EXPECT_EQ(options.mode(probe::bytecode), ProbeMode::kOn);
  EXPECT_THAT(options.bytecode.names(), ElementsAre("com.acme", "org.h2", "a.b", "Main"));
  for (const char* name : {"com/acme/A", "com/acme/inner/B", "Main", "Main$1"}) {
    EXPECT_NE(options.bytecode.Find(name), nullptr) << name;
  }
  for (const char* name : {"com/acmeish/A", "com/A", "MainTest", "x/Main", ""}) {
    EXPECT_EQ(options.bytecode.Find(name), nullptr) << name;
  }
}

TEST(BytecodeOption, ACommaInTheListIsPointedOut) {
  EXPECT_THAT(Options().Apply("bytecode=com.acme,org.h2"), ElementsAre(HasSubstr("colons")));
}

TEST(BytecodeOption, WithoutPackagesSaysWhatItTakes) {
  for (const std::string value :
       {"", "=on", "=*", "=:", "=com.*.impl", "=com.acme*", "=a;b", "=."}) {
    Options options;
    EXPECT_THAT(options.Apply("bytecode" + value), ElementsAre(HasSubstr("com.acme:org.h2")))
        << value;
    EXPECT_EQ(options.mode(probe::bytecode), ProbeMode::kOff);
  }
}

TEST(BytecodeOption, TheCapOnMethodsFollowsMaxSeriesUnlessItIsGiven) {
  Options options;
  EXPECT_EQ(options.max_methods(), 500);
  options.Apply("max_series=20");
  EXPECT_EQ(options.max_methods(), 20);
  options.Apply("max_methods=3000,max_series=30");
  EXPECT_EQ(options.max_methods(), 3000);
}

// The agent sees a class before the JVM has checked it.
RC_GTEST_PROP(BytecodePlans, OfADamagedClassAreRefusedOrCanBeDecoded, ()) {
  static const std::string original =
      test::Contents(test::BuildPath("java/counted/ControlFlow.class"));
  std::string bytes = original;
  const auto place = rc::gen::resize(100, rc::gen::inRange(bytes.size() / 3, bytes.size()));
  for (int left = *rc::gen::inRange(0, 12); left > 0; --left) {
    bytes[*place] = *rc::gen::resize(100, rc::gen::arbitrary<char>());
  }
  ClassPlanner planner;
  try {
    planner.PlanClass(ClassFile(bytes), bytes);
  } catch (const Skip& skip) {
    RC_ASSERT(bytes != original && skip.reason() == SkipReason::kUnreadable);
  }
  const auto decoder = std::make_unique<CounterDecoder>();
  const auto [methods, used] = planner.TakeNewMethods();
  for (const auto& [label, layout, first] : methods) {
    RC_ASSERT(first.common + layout.common.size() <= used.common);
    RC_ASSERT(first.rare + layout.rare.size() <= used.rare);
    decoder->Add(layout, std::vector<uint64_t>(layout.common.size(), 1),
                 std::vector<uint64_t>(layout.rare.size(), 1));
  }
}

TEST(BytecodePlans, AreRefusedOnceTheCellsRunOut) {
  std::string bytes = test::Contents(test::BuildPath("java/counted/ControlFlow.class"));
  const ClassFile type(bytes);
  constexpr uint32_t kLeft = 20'000;
  for (const CellOffsets nearly_full : {CellOffsets{kFirstRareCell - kLeft, 0},
                                        CellOffsets{0, kSlabCells - kFirstRareCell - kLeft}}) {
    ClassPlanner planner(nearly_full);
    const ClassPlan first = planner.PlanClass(type, "0");
    try {
      for (uint32_t i = 1; i <= kLeft; ++i) planner.PlanClass(type, std::to_string(i));
      ADD_FAILURE() << "the cells did not run out";
    } catch (const Skip& skip) {
      EXPECT_EQ(skip.reason(), SkipReason::kCapacity);
    }
    const CellOffsets used = planner.TakeNewMethods().second;
    EXPECT_LE(used.common, kFirstRareCell);
    EXPECT_LE(kFirstRareCell + used.rare, kSlabCells);
    EXPECT_EQ(planner.PlanClass(type, "0").edits, first.edits);
  }
}

TEST(BytecodeSlabs, GiveEachCountOnceWhileThreadsComeAndGo) {
  Slabs slabs;
  std::atomic<int> running = 3;
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 500; ++i) {
        uint64_t* slab = slabs.Acquire();
        __atomic_fetch_add(slab + 1, 1, __ATOMIC_RELAXED);
        __atomic_fetch_add(slab + kFirstRareCell, 2, __ATOMIC_RELAXED);
        slabs.Release(slab);
      }
      --running;
    });
  }
  uint64_t common = 0;
  uint64_t rare = 0;
  for (bool is_last = false; !is_last;) {
    is_last = running == 0;
    const CellValues& increments = slabs.TakeIncrements([] { return CellOffsets{2, 1}; });
    ASSERT_LE(increments.common[1], 1500);
    common += increments.common[1];
    rare += increments.rare[0];
  }
  EXPECT_EQ(common, 1500);
  EXPECT_EQ(rare, 3000);
}

TEST(BytecodeSeries, GoToThoseThatMatterWithTwoPollsOfCountsAndAtExitToNewMethods) {
  const test::Samples samples = test::RunVm([] {
    vmpulse_init("series");
    MethodSeries series;
    const auto poll = [&series](const std::map<std::string, uint64_t>& entries, bool is_last) {
      for (const auto& [name, count] : entries) series.Add(series.Find(name), {count});
      series.Publish(4, std::chrono::seconds(5), is_last);
    };
    poll({{"a", 1}, {"b", 30}, {"c", 20}, {"d", 2}}, false);
    for (int i = 0; i < 100; ++i) poll({{"timer", 1}}, false);
    poll({{"a", 7}}, false);
    poll({{"a", 5000}, {"d", 1}}, false);
    poll({}, false);
    poll({{"d", 9}, {"e", 3}, {"f", 2}}, true);
  });
  std::map<std::string, std::string> entries;
  for (test::Sample sample : samples.Select("vmpulse_method_events_total")) {
    entries[sample.labels["method"]] = sample.value;
  }
  EXPECT_EQ(entries,
            (decltype(entries){
                {"a", "5007"}, {"b", "30"}, {"c", "20"}, {"e", "3"}, {"__overflow__", "115"}}));
}

}  // namespace
}  // namespace vmpulse::jvm::bytecode
