// Opcode, pair, local-variable and general tables.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <vmpulse/events.h>
#include <vmpulse/tables.h>

#include <array>
#include <filesystem>
#include <latch>
#include <map>

#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

using Counts = std::map<std::string, uint64_t>;

enum : unsigned { kPush, kAdd, kCall, kReturn, kUnnamed };
constexpr std::array<const char*, 5> kMnemonics{"push", "add", "call", "return", nullptr};
constexpr const char* kIgnored = "vmpulse_library_ignored_amounts_total";
constexpr const char* kShortages = "vmpulse_library_shard_shortages_total";

vmpulse_opcodes* PairTable() {
  return vmpulse_opcode_pair_table(kMnemonics.data(), kMnemonics.size());
}

void Interpret(vmpulse_opcodes* table, const std::vector<unsigned>& code, int times = 1) {
  vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(table);
  for (int i = 0; i < times; ++i) {
    for (const unsigned opcode : code) vmpulse_count_opcode(&cursor, opcode);
  }
}

// Each series of a family, by the values of these labels with spaces between.
Counts CountsOf(const Samples& samples, const std::string& name,
                const std::vector<std::string>& labels) {
  Counts counts;
  for (const Sample& sample : samples.Select(name)) {
    std::string key;
    for (const std::string& label : labels) {
      key += (key.empty() ? "" : " ") + sample.labels.at(label);
    }
    counts[key] += std::stoull(sample.value);
  }
  return counts;
}

Counts Opcodes(const Samples& samples) {
  return CountsOf(samples, "vmpulse_opcode_executions_total", {"opcode"});
}

Counts Pairs(const Samples& samples) {
  return CountsOf(samples, "vmpulse_opcode_pairs_total", {"first", "second"});
}

TEST(OpcodeTable, OnlyWhatRanIsExported) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    Interpret(vmpulse_opcode_table(kMnemonics.data(), kMnemonics.size()),
              {kPush, kPush, kAdd, kUnnamed});
  });
  EXPECT_EQ(Opcodes(samples), (Counts{{"push", 2}, {"add", 1}, {"4", 1}}));
  EXPECT_EQ(Pairs(samples), Counts{});
}

RC_GTEST_PROP(OpcodeTable, PairsAgreeWithAnIndependentCount, ()) {
  const auto count = *rc::gen::inRange(1U, 40U);
  const auto runs =
      *rc::gen::resize(12, rc::gen::container<std::vector<std::vector<unsigned>>>(
                               rc::gen::container<std::vector<unsigned>>(rc::gen::resize(
                                   rc::kNominalSize, rc::gen::inRange(0U, count)))));
  Counts opcodes;
  Counts pairs;
  for (const auto& run : runs) {
    for (size_t i = 0; i < run.size(); ++i) {
      ++opcodes[std::to_string(run[i])];
      if (i > 0) ++pairs[std::to_string(run[i - 1]) + " " + std::to_string(run[i])];
    }
  }
  const Samples samples = RunVm([&] {
    vmpulse_init("vm");
    for (const auto& run : runs) Interpret(vmpulse_opcode_pair_table(nullptr, count), run);
  });
  RC_ASSERT(Opcodes(samples) == opcodes);
  RC_ASSERT(Pairs(samples) == pairs);
}

// Each step is an opcode, and what follows it: 0 for a jump, 1 for a new frame, or else nothing.
RC_GTEST_PROP(OpcodeTable, AdjacentPairsAgreeWithAnIndependentCountThroughEitherCursor, ()) {
  const auto count = *rc::gen::inRange(1U, 20U);
  const auto number = [](unsigned end) {
    return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, end));
  };
  const auto steps = *rc::gen::container<std::vector<std::pair<unsigned, unsigned>>>(
      rc::gen::pair(number(count), number(5)));
  Counts pairs;
  Counts adjacent;
  for (size_t i = 1; i < steps.size(); ++i) {
    const std::string pair =
        std::to_string(steps[i - 1].first) + " " + std::to_string(steps[i].first);
    if (steps[i - 1].second != 1) pairs[pair] += 2;
    if (steps[i - 1].second > 1) adjacent[pair] += 2;
  }
  const Samples samples = RunVm([&] {
    vmpulse_init("vm");
    vmpulse_opcodes* table = vmpulse_opcode_jump_table(nullptr, count);
    vmpulse_opcode_cursor checked = vmpulse_opcode_cursor_get(table);
    vmpulse_opcode_cursor unchecked;
    ASSERT_EQ(vmpulse_unchecked_cursor_get(&unchecked, table), 1);
    for (const auto& [opcode, then] : steps) {
      vmpulse_count_opcode(&checked, opcode);
      vmpulse_unchecked_count(&unchecked, opcode);
      if (then == 1) vmpulse_set_previous_opcode(&unchecked, VMPULSE_NO_OPCODE);
      if (then == 2) vmpulse_set_previous_opcode(&unchecked, opcode);
      if (then == 1) vmpulse_set_previous_opcode(&checked, VMPULSE_NO_OPCODE);
      for (int again = 0; then <= 1 && again < 2; ++again) {
        vmpulse_count_jump(&checked);
        vmpulse_unchecked_jump(&unchecked);
      }
    }
  });
  RC_ASSERT(samples.Sum("vmpulse_opcode_executions_total") ==
            2.0 * static_cast<double>(steps.size()));
  RC_ASSERT(Pairs(samples) == pairs);
  RC_ASSERT(CountsOf(samples, "vmpulse_opcode_adjacent_pairs_total", {"first", "second"}) ==
            adjacent);
}

TEST(OpcodeTable, AJumpTableThatIsTooLargeStillCountsPairs) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_opcode_cursor cursor =
        vmpulse_opcode_cursor_get(vmpulse_opcode_jump_table(nullptr, VMPULSE_MAX_OPCODES));
    vmpulse_count_opcode(&cursor, 1);
    vmpulse_count_jump(&cursor);
    vmpulse_count_opcode(&cursor, 2);
  });
  EXPECT_EQ(Pairs(samples), (Counts{{"1 2", 1}}));
  EXPECT_EQ(samples.Text("vmpulse_opcode_adjacent_pairs_total"), "absent");
}

TEST(OpcodeTable, UncheckedCountingNeedsACopyForTheThread) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_opcode_cursor cursor;
    EXPECT_EQ(vmpulse_unchecked_cursor_get(&cursor, nullptr), 0);
    EXPECT_EQ(vmpulse_unchecked_array(nullptr), nullptr);
    vmpulse_opcodes* without_room = vmpulse_opcode_jump_table(nullptr, 750);
    EXPECT_EQ(vmpulse_unchecked_cursor_get(&cursor, without_room), 0);
    EXPECT_EQ(vmpulse_unchecked_array(without_room), nullptr);
    vmpulse_unchecked_array(PairTable())[kAdd] += 7;
  });
  EXPECT_EQ(samples.Text("vmpulse_library_refusals_total", {{"reason", "no_space"}}), "1");
  EXPECT_EQ(Opcodes(samples), (Counts{{"add", 7}}));
}

TEST(OpcodeTable, APairLiesWithinOneFrame) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(PairTable());
    vmpulse_count_opcode(&cursor, kCall);
    vmpulse_set_previous_opcode(&cursor, VMPULSE_NO_OPCODE);
    vmpulse_count_opcode(&cursor, kPush);
    vmpulse_count_opcode(&cursor, kReturn);
    vmpulse_set_previous_opcode(&cursor, kCall);
    vmpulse_count_opcode(&cursor, kAdd);
  });
  EXPECT_EQ(Pairs(samples), (Counts{{"push return", 1}, {"call add", 1}}));
  EXPECT_EQ(samples.Sum("vmpulse_opcode_executions_total"), 4);
}

TEST(OpcodeTable, AnUnknownOpcodeIsCountedAsIgnoredAndIsInNoPair) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    Interpret(PairTable(), {kPush, 5, kAdd, UINT32_MAX, kPush, kAdd});
  });
  EXPECT_EQ(Opcodes(samples), (Counts{{"push", 2}, {"add", 2}}));
  EXPECT_EQ(Pairs(samples), (Counts{{"push add", 1}}));
  EXPECT_EQ(samples.Text(kIgnored), "2");
}

TEST(OpcodeTable, TheLargestInstructionSetIsExactWithOrWithoutRoomForACopy) {
  for (const bool has_room : {false, true}) {
    const Samples samples = RunVm([&] {
      if (has_room) vmpulse_set_max_bytes(40 << 20);
      vmpulse_init("vm");
      Interpret(vmpulse_opcode_pair_table(nullptr, VMPULSE_MAX_OPCODES), {1023, 1023, 0, 1024}, 3);
    });
    EXPECT_EQ(Opcodes(samples), (Counts{{"1023", 6}, {"0", 3}}));
    EXPECT_EQ(Pairs(samples), (Counts{{"1023 1023", 3}, {"1023 0", 3}}));
    EXPECT_EQ(samples.Number(kShortages) > 0, !has_room);
  }
}

TEST(OpcodeTable, AThreadsCopyLeavesRoomForSeries) {
  for (const size_t count : {830U, 990U}) {
    const Samples samples = RunVm([&] {
      vmpulse_init("vm");
      Interpret(vmpulse_opcode_pair_table(nullptr, count), {1, 2});
      for (int i = 0; i < 5000; ++i) vmpulse_event_add("late", std::to_string(i).c_str(), 1);
    });
    EXPECT_EQ(Pairs(samples), (Counts{{"1 2", 1}}));
    EXPECT_EQ(samples.Select("vmpulse_events_total").size(), 5000);
  }
}

TEST(OpcodeTable, WithoutRoomForPairsOpcodesAreStillCounted) {
  const Samples samples = RunVm([] {
    setenv("VMPULSE_MAX_BYTES", "64K", 1);
    vmpulse_init("vm");
    Interpret(vmpulse_opcode_pair_table(nullptr, 256), {7, 255, 7});
  });
  EXPECT_EQ(Opcodes(samples), (Counts{{"7", 2}, {"255", 1}}));
  EXPECT_EQ(Pairs(samples), Counts{});
  EXPECT_EQ(samples.Sum("vmpulse_library_refusals_total"), 1);
}

TEST(OpcodeTable, CountsInARefusedTableAreDiscarded) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const std::string too_long(1025, 'x');
    for (const char* name : {VMPULSE_OVERFLOW, too_long.c_str()}) {
      EXPECT_EQ(vmpulse_opcode_table(&name, 1), nullptr);
    }
    for (const size_t count : {size_t{0}, size_t{VMPULSE_MAX_OPCODES + 1}, SIZE_MAX}) {
      errno = 0;
      vmpulse_opcodes* table = vmpulse_opcode_pair_table(nullptr, count);
      EXPECT_EQ(table, nullptr);
      EXPECT_EQ(errno, EINVAL);
      Interpret(table, {0, 1});
    }
    vmpulse_opcode_cursor blank{};
    vmpulse_set_previous_opcode(&blank, 0);
    vmpulse_count_opcode(&blank, 0);
    vmpulse_count_jump(&blank);
  });
  EXPECT_EQ(Opcodes(samples), Counts{});
  EXPECT_EQ(samples.Sum("vmpulse_library_refusals_total"), 5);
}

TEST(OpcodeTable, TablesAndHandlesWithTheSameLabelsAddUp) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    EXPECT_EQ(PairTable(), PairTable());
    const std::array twins{"add", "add"};
    Interpret(PairTable(), {kAdd});
    Interpret(vmpulse_opcode_pair_table(twins.data(), twins.size()), {0, 1, 0});
    vmpulse_add(vmpulse_opcode_executions_total("add"), 10);
  });
  EXPECT_EQ(samples.Text("vmpulse_opcode_executions_total"), "14");
  EXPECT_EQ(samples.Text("vmpulse_opcode_pairs_total"), "2");
}

TEST(OpcodeTable, ThreadsCountExactlyWhetherOrNotEachGetsACopy) {
  const Samples samples = RunVm([] {
    setenv("VMPULSE_MAX_BYTES", "256K", 1);
    vmpulse_init("vm");
    std::latch all_counted(8);
    InThreads(8, [&](int) {
      Interpret(vmpulse_opcode_pair_table(nullptr, 64), {1, 2}, 50'000);
      Interpret(vmpulse_opcode_pair_table(nullptr, 64), {});
      all_counted.arrive_and_wait();
    });
  });
  EXPECT_EQ(Pairs(samples), (Counts{{"1 2", 400'000}, {"2 1", 399'992}}));
  EXPECT_EQ(samples.Number(kShortages), 8 - 3) << "there is room for three copies";
}

TEST(OpcodeTable, EachThreadAtATimeTakesTheDocumentedMemory) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_opcodes* table = vmpulse_opcode_pair_table(nullptr, 256);
    for (int round = 0; round < 50; ++round) {
      std::latch all_counted(3);
      InThreads(3, [&](int) {
        Interpret(table, {9});
        all_counted.arrive_and_wait();
      });
    }
    constexpr size_t kNeeded = size_t{1 + 3} * 8 * 256 * 257;
    EXPECT_THAT(std::filesystem::file_size(vmpulse_segment_path()),
                testing::AllOf(testing::Ge(kNeeded), testing::Le(kNeeded * 5 / 4)));
  });
  EXPECT_EQ(Opcodes(samples), (Counts{{"9", 150}}));
}

TEST(OpcodeTable, ACursorOutlastsInitAndFork) {
  const Samples samples = RunVm([] {
    vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(PairTable());
    vmpulse_count_opcode(&cursor, kPush);
    vmpulse_init("parent");
    for (const bool has_segment : {false, true}) {
      Child child([&] {
        if (has_segment) vmpulse_after_fork();
        vmpulse_count_opcode(&cursor, kCall);
        return 0;
      });
      EXPECT_EQ(child.Wait(), 0);
    }
    vmpulse_count_opcode(&cursor, kAdd);
  });
  EXPECT_EQ(Opcodes(samples), (Counts{{"push", 1}, {"call", 1}, {"add", 1}}));
  const auto pid = [&](const char* opcode) {
    return samples.Select("vmpulse_opcode_executions_total", {{"opcode", opcode}})
        .at(0)
        .labels.at("pid");
  };
  EXPECT_EQ(pid("push"), pid("add"));
  EXPECT_NE(pid("push"), pid("call"));
}

TEST(LocalTable, DepthAndSlotAreClamped) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    EXPECT_EQ(vmpulse_local_table(256, 1), nullptr);
    const vmpulse_local_cursor cursor = vmpulse_local_cursor_get(vmpulse_local_table(2, 3));
    vmpulse_count_local(&cursor, VMPULSE_LOCAL_LOAD, 0, 0);
    vmpulse_count_local(&cursor, VMPULSE_LOCAL_LOAD, 1, 2);
    vmpulse_count_local(&cursor, VMPULSE_LOCAL_STORE, 2, 3);
    vmpulse_count_local(&cursor, VMPULSE_LOCAL_STORE, SIZE_MAX, 1000);
    vmpulse_count_local(&cursor, VMPULSE_LOCAL_UNSPECIFIED, 0, 4);
  });
  EXPECT_EQ(
      CountsOf(samples, "vmpulse_local_variable_accesses_total", {"op", "depth", "slot"}),
      (Counts{{"load 0 0", 1}, {"load 1 2", 1}, {"store 2+ 3+", 2}, {"unspecified 0 3+", 1}}));
}

TEST(CounterTable, TheLastLabelVariesFastest) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const std::array tiers{"cold", "hot \"\n"};
    const std::array labels{vmpulse_label{"tier", tiers.data(), 2},
                            vmpulse_label{"arity", nullptr, 3}};
    const vmpulse_table_cursor cursor =
        vmpulse_table_cursor_get(vmpulse_counter_table("calls_total", "", labels.data(), 2));
    vmpulse_table_add(&cursor, 2, UINT64_MAX);
    vmpulse_table_add(&cursor, 3, 7);
    vmpulse_table_add(&cursor, 6, 1);
  });
  EXPECT_EQ(CountsOf(samples, "calls_total", {"tier", "arity"}),
            (Counts{{"cold 2", UINT64_MAX}, {"hot \"\n 0", 7}}));
  EXPECT_EQ(samples.Text(kIgnored), "1");
}

TEST(CounterTable, WhatCannotBeATableIsRefusedWithItsReason) {
  RunVm([] {
    vmpulse_init("vm");
    const auto error = [](const char* name, const std::vector<vmpulse_label>& labels) {
      return vmpulse_counter_table(name, "", labels.data(), labels.size()) == nullptr ? errno : 0;
    };
    vmpulse_gauge_family("taken", "", nullptr, 0);
    EXPECT_EQ(error("no_suffix", {{"a", nullptr, 1}}), EINVAL);
    EXPECT_EQ(error("taken_total", {{"a", nullptr, 1}}), EEXIST);
    EXPECT_EQ(error("open_total", {{"a", nullptr, 0}}), EINVAL);
    EXPECT_EQ(error("vast_total", {{"a", nullptr, SIZE_MAX}, {"b", nullptr, SIZE_MAX}}), EINVAL);
    EXPECT_EQ(error("big_total", {{"a", nullptr, 2048}, {"b", nullptr, 1024}}), ENOSPC);
    for (size_t size = 1; size <= 256; ++size)
      ASSERT_EQ(error("t_total", {{"a", nullptr, size}}), 0);
    EXPECT_EQ(error("t_total", {{"a", nullptr, 257}}), ENOSPC);
  });
}

}  // namespace
}  // namespace vmpulse::test
