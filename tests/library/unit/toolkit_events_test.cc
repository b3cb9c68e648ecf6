// Counters by name, and reading counts back.
#include <gmock/gmock.h>
#include <vmpulse/catalog.h>
#include <vmpulse/events.h>
#include <vmpulse/tables.h>

#include <cmath>
#include <vmpulse/vmpulse.hpp>

#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

constexpr const char* kEvents = "vmpulse_events_total";

TEST(Events, ANameAndAHandleCountInTheSameSeries) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    std::string name = "too big";
    vmpulse_event_add("inliner", name.c_str(), 1.5);
    name = "too hot";
    vmpulse_event_add("inliner", name.c_str(), 1);
    vmpulse_event_add("inline", "rtoo big", 7);
    vmpulse_add_fractional(vmpulse_event_get("inliner", "too big"), 0.25);
  });
  EXPECT_EQ(samples.Text(kEvents, {{"group", "inliner"}, {"event", "too big"}}), "1.75");
  EXPECT_EQ(samples.Text(kEvents, {{"event", "too hot"}}), "1");
  EXPECT_EQ(samples.Text(kEvents, {{"group", "inline"}}), "7");
}

TEST(Events, FindingCreatesNothing) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_fractional_counter found{};
    EXPECT_EQ(vmpulse_event_find("g", "real", &found), ENOENT);
    vmpulse_event_add("g", "real", 3);
    EXPECT_EQ(vmpulse_event_find("g", "real", nullptr), 0);
    EXPECT_EQ(vmpulse_event_find("g", "real", &found), 0);
    EXPECT_EQ(vmpulse_event_find("g", "other", &found), ENOENT);
    EXPECT_EQ(vmpulse_fractional_counter_value(found), 3);
  });
  EXPECT_EQ(samples.Select(kEvents).size(), 1);
}

TEST(Events, PastTheLimitTheyShareTheOverflowSeriesAndAreNotFound) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_family_set_limit(vmpulse_standard_family(kEvents), 1);
    for (const char* name : {"a", "b", "c"}) vmpulse_event_add("g", name, 1);
    EXPECT_EQ(vmpulse_event_find("g", "b", nullptr), ENOENT);
  });
  EXPECT_EQ(samples.Text(kEvents, {{"event", "a"}}), "1");
  EXPECT_EQ(samples.Text(kEvents, {{"event", VMPULSE_OVERFLOW}}), "2");
}

TEST(Events, AnAmountThatCannotBeCountedIsIgnored) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    for (const double amount : {2.0, -1.0, std::nan(""), HUGE_VAL}) {
      vmpulse_event_add(nullptr, "e", amount);
    }
  });
  EXPECT_EQ(samples.Text(kEvents, {{"event", "e"}}), "2");
  EXPECT_EQ(samples.Text("vmpulse_library_ignored_amounts_total"), "3");
}

TEST(ReadBack, GivesTheTotalOfAllThreadsEvenWithoutAFile) {
  RunVm([] {
    const Counter counter = DeclareCounter("c_total", "").With();
    counter.Add(uint64_t{1} << 60);
    InThreads(4, [&](int) {
      for (int i = 0; i < 1000; ++i) {
        counter.Add();
        vmpulse_event_add("g", "e", 0.5);
      }
    });
    EXPECT_EQ(counter.Value(), (uint64_t{1} << 60) + 4000);
    EXPECT_EQ(FractionalCounter(vmpulse_event_get("g", "e")).Value(), 2000);
  });
}

TEST(ReadBack, LeavesOutTheCellsOfTables) {
  RunVm([] {
    const Counter counter = DeclareCounter("c_total", "").With();
    vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(vmpulse_opcode_table(nullptr, 256));
    for (unsigned opcode = 0; opcode < 256; ++opcode) vmpulse_count_opcode(&cursor, opcode);
    EXPECT_EQ(counter.Value(), 0);
  });
}

TEST(ReadBack, ANullHandleReadsZero) {
  RunVm([] {
    DeclareCounter("c_total", "").With().Add();
    const Counter nothing;
    nothing.Add(5);
    EXPECT_EQ(nothing.Value(), 0);
  });
}

}  // namespace
}  // namespace vmpulse::test
