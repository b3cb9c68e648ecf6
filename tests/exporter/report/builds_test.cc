// What a report tells the author of an interpreter: which pairs to fuse, and which build is faster.
#include <vmpulse/tables.h>

#include "exporter/report/reports.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

constexpr const char* kExecutions = "vmpulse_opcode_executions_total";
constexpr const char* kAdjacent = "vmpulse_opcode_adjacent_pairs_total";

class Builds : public ReportFixture {
 protected:
  std::string Executing(const char* name, uint64_t adds, uint64_t calls,
                        const char* runtime = nullptr) {
    return Record(
        [=] {
          if (runtime != nullptr) vmpulse_info_set(vmpulse_runtime_info(runtime, "1"));
          vmpulse_add(vmpulse_opcode_executions_total("add"), adds);
          vmpulse_add(vmpulse_opcode_executions_total("call"), calls);
        },
        name);
  }

  // Saves a run of the script, in which $0 is a small VM and $1 is the example VM.
  std::string Save(const std::string& label, const std::string& script) {
    std::string file = files_ / label;
    OutputOf(RunCommand({"-o", file, "--label", label, "--", "sh", "-c", script,
                         BuildPath("tests/exporter/dormant_vm"),
                         BuildPath("bin/vmpulse-example-vm"), BuildPath("programs/fib.vasm")}));
    return file;
  }

  // The total of each table of opcodes, by its runtime.
  static std::map<std::string, uint64_t> TotalsOf(const Parsed& report) {
    std::map<std::string, uint64_t> totals;
    for (const Json& area : report.json["areas"]) {
      for (const Json& table : area["families"]) {
        if (table["name"] != kExecutions) continue;
        totals[table.value("part", Json::object()).value("runtime", "")] = table["total"]["value"];
      }
    }
    return totals;
  }
};

TEST_F(Builds, OnlyAdjacentPairsAreRecommended) {
  const auto loop = [this](auto declare) {
    return Record([=] {
      const std::array mnemonics{"add", "loop"};
      vmpulse_opcode_cursor cursor = vmpulse_opcode_cursor_get(declare(mnemonics.data(), 2));
      for (int i = 0; i < 100; ++i) {
        vmpulse_count_opcode(&cursor, i % 10 == 0 ? 0 : 1);
        if (i % 10 != 0) vmpulse_count_jump(&cursor);
      }
    });
  };
  const std::string marked = loop(vmpulse_opcode_jump_table);
  EXPECT_EQ(Report({marked}).Family(kAdjacent)["series"].size(), 1);
  EXPECT_THAT(Squeezed(Text({marked})),
              HasSubstr("are the candidates for superinstructions.\nvalue share cumulative "
                        "of_first first second\n"
                        "10 100.0% 100.0% 100.0% add loop\n"));
  EXPECT_THAT(Text({loop(vmpulse_opcode_pair_table)}),
              AllOf(HasSubstr("are not candidates"), Not(HasSubstr("are the candidates"))));
}

TEST_F(Builds, RunsCanHaveEqualWeights) {
  const Command files = {Executing("vm", 900'000, 100'000), Executing("vm", 0, 10)};
  EXPECT_EQ(Report(files).Family(kExecutions)["series"][0]["labels"]["opcode"], "add");
  Json first = Report(files + Command{"--equal-weights"}).Family(kExecutions)["series"][0];
  EXPECT_EQ(first["labels"]["opcode"], "call");
  EXPECT_EQ(first["value"], 100'010);
  EXPECT_DOUBLE_EQ(first["share"], (0.1 + 1) / 2);
  EXPECT_EQ(Execute(ReportCommand({files[0], "--since", files[1], "--equal-weights"})).status, 2);
}

TEST_F(Builds, DifferentVmsOpcodesAreRankedApart) {
  using Totals = std::map<std::string, uint64_t>;
  EXPECT_EQ(
      TotalsOf(Report({Executing("lua", 1, 2), Executing("lua", 3, 4), Executing("js", 5, 0)})),
      (Totals{{"lua", 10}, {"js", 5}}));
  EXPECT_EQ(TotalsOf(Report({Executing("a", 1, 2, "lua"), Executing("b", 3, 4, "lua")})),
            (Totals{{"", 10}}));

  const std::string mixed = Save("mixed", "$0 opcode push; $1 $2 1");
  const Totals totals = TotalsOf(Report({mixed}));
  EXPECT_THAT(totals,
              testing::ElementsAre(testing::Pair("dormant", 1), testing::Key("example-vm")));
  EXPECT_THAT(Text({mixed}), Not(HasSubstr("(dormant)")));
  const std::string renamed = Save("renamed", "VMPULSE_NAME=other $1 $2 1");
  EXPECT_EQ(TotalsOf(Report({mixed, renamed})),
            (Totals{{"dormant", 1}, {"example-vm", 2 * totals.at("example-vm")}}));
  EXPECT_THAT(OutputOf(Vmpulse({"dump", renamed})),
              HasSubstr(kExecutions + std::string(R"({vm="other")")));
}

TEST_F(Builds, AComparisonKeepsTheSharesEvenOfARenamedBuild) {
  Json add = Report({Executing("new", 30, 10), "--since", Executing("old", 10, 30)})
                 .Series(kExecutions, {{"opcode", "add"}});
  EXPECT_EQ(add["change"], 20);
  EXPECT_EQ(add["share_before"], 0.25);
  EXPECT_EQ(add["share_now"], 0.75);
}

TEST_F(Builds, RuntimesThatStateTheirNamesAreNotSubtractedFromEachOther) {
  const std::string text =
      Text({Executing("vm", 30, 10, "js"), "--since", Executing("vm", 10, 30, "lua")});
  EXPECT_THAT(text, AllOf(HasSubstr(R"({runtime="js"})"), HasSubstr(R"({runtime="lua"})"),
                          Not(HasSubstr("+20"))));
}

TEST_F(Builds, WhatWouldMakeAComparisonMisleadingIsNoted) {
  const std::string good = Save("good", "$0 enter 5");
  const std::string failed = files_ / "failed";
  EXPECT_EQ(Execute(RunCommand({"-o", failed, "sh", "-c", "$0 enter 1; exit 3",
                                BuildPath("tests/exporter/dormant_vm")}))
                .status,
            3);
  EXPECT_THAT(Text({failed, "--since", good}),
              AllOf(HasSubstr("failed with status 3"), Not(HasSubstr("number of runs"))));
  EXPECT_THAT(Text({failed, good, "--since", Save("other", "$0 enter 5")}),
              HasSubstr("the number of runs went from 1 to 2"));
}

TEST_F(Builds, OpcodesThatWereNotCountedAreNoted) {
  const auto with_jumps = [this](size_t opcodes) {
    return Record(
        [opcodes] {
          vmpulse_opcode_cursor cursor;
          if (vmpulse_unchecked_cursor_get(&cursor, vmpulse_opcode_jump_table(nullptr, opcodes)) ==
              0)
            return;
          for (int i = 0; i < 2; ++i) vmpulse_unchecked_count(&cursor, 0);
        },
        "vm");
  };
  EXPECT_THAT(Text({with_jumps(2)}), Not(HasSubstr("Note:")));
  EXPECT_THAT(Text({with_jumps(600)}), HasSubstr("Raise VMPULSE_MAX_BYTES"));
  EXPECT_THAT(Text({with_jumps(2), Executing("vm", 1, 1)}), HasSubstr("but no adjacent pairs"));
}

TEST_F(Builds, AComparisonOfEqualCountsLeadsWithTimeAndMemory) {
  const std::string quick = Save("quick", "$0 enter 5 say a-secret");
  const std::string slow = Save("slow", "$0 enter 5 burn 0.3 fill 64");
  Json report = Report({slow, "--since", quick}).json;
  EXPECT_EQ(report["vms_before"][0]["label"], "quick");
  EXPECT_GE(report["run"]["cpu_seconds"]["now"], 0.3);
  EXPECT_LT(report["run"]["cpu_seconds"]["before"], 0.2);
  EXPECT_GE(report["run"]["wall_seconds"]["now"], 0.3);
  EXPECT_NEAR(report["run"]["peak_memory_bytes"]["change"].get<double>(), 64 << 20, 8 << 20);
  EXPECT_THAT(Squeezed(Text({slow, "--since", quick})),
              testing::ContainsRegex("labelled \"slow\"\n\nbefore now change relative the run\n"));

  EXPECT_EQ(
      Samples(OutputOf(Vmpulse({"dump", slow})) + "\n").Number("vmpulse_process_cpu_seconds_total"),
      report["run"]["cpu_seconds"]["now"]);
  EXPECT_THAT(Contents(quick), Not(HasSubstr("a-secret")));
  EXPECT_DOUBLE_EQ(Report({slow, quick}).json["run"]["wall_seconds"]["value"],
                   report["run"]["wall_seconds"].value("now", 0.0) +
                       report["run"]["wall_seconds"].value("before", 0.0));
  EXPECT_FALSE(Report({Executing("vm", 1, 1), slow}).json.contains("run"));
}

}  // namespace
}  // namespace vmpulse::test
