// The interpreter's counts equal those of an independent walk through the program's text.
#include <fmt/format.h>

#include "library/example/fixture.h"
#include "library/example/walker.h"
#include "support/expectations.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

CountsByLabels Exported(const Samples& samples, const std::string& family, const Command& labels) {
  CountsByLabels counts;
  for (const Sample& sample : samples.Select(family)) {
    Command values;
    for (const std::string& label : labels) values.push_back(sample.labels.at(label));
    counts[fmt::format("{}", fmt::join(values, " "))] = std::stoull(sample.value);
  }
  return counts;
}

void ExpectCountsOf(const Walk& walk, const Samples& samples) {
  EXPECT_EQ(Exported(samples, "vmpulse_opcode_executions_total", {"opcode"}), walk.opcodes);
  EXPECT_EQ(Exported(samples, "vmpulse_opcode_pairs_total", {"first", "second"}), walk.pairs);
  EXPECT_EQ(Exported(samples, "vmpulse_opcode_adjacent_pairs_total", {"first", "second"}),
            walk.adjacent);
  EXPECT_EQ(Exported(samples, "vmpulse_local_variable_accesses_total", {"op", "depth", "slot"}),
            walk.variables);
  EXPECT_EQ(Exported(samples, "vmpulse_allocated_objects_total", {"class"}), walk.objects);
  EXPECT_EQ(samples.Sum("vmpulse_library_ignored_amounts_total"), 0);
  EXPECT_EQ(samples.Sum("vmpulse_library_refusals_total"), 0);
}

struct Case {
  std::string program;
  std::vector<int64_t> arguments;
};

void PrintTo(const Case& run, std::ostream* out) { *out << run.program; }

class ShippedProgram : public ExampleVm, public testing::WithParamInterface<Case> {
 protected:
  static Command Arguments() {
    Command words = {Shipped(GetParam().program)};
    for (const int64_t argument : GetParam().arguments) words.push_back(std::to_string(argument));
    return words;
  }

  const Walk walk_ = WalkThrough(Contents(Shipped(GetParam().program)), GetParam().arguments);
};

TEST_P(ShippedProgram, CountsWhatItsTextSays) {
  ExpectCountsOf(walk_, Counts(Arguments(), walk_.output));
  ExpectPromtoolAccepts(RenderFiles(segments_.Files()));
}

TEST_P(ShippedProgram, GivesTheSameOutputAndNoFileWhenDormantOrDisabled) {
  for (const Command& vm : {Dormant(), Disabled()}) {
    const Result result = Execute(vm + Arguments());
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, walk_.output);
    EXPECT_EQ(result.errors, "");
    EXPECT_THAT(segments_.Files(), IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(, ShippedProgram,
                         testing::Values(Case{"squares", {100}}, Case{"fib", {12}},
                                         Case{"list", {2, 1500}}, Case{"locks", {100}},
                                         Case{"leak", {500, 0}}));

TEST_F(ExampleVm, CountsOfFibonacciHaveTheirClosedForm) {
  // F(26) calls end at once, and one fewer add two results.
  constexpr int kLeaves = 121393;
  const Samples samples = Counts({Shipped("fib"), "25"}, "75025\n");
  EXPECT_EQ(samples.Number("vmpulse_opcode_executions_total", {{"opcode", "call"}}),
            2 * kLeaves - 1);
  EXPECT_EQ(samples.Sum("vmpulse_opcode_executions_total"), 5 + 6 * kLeaves + 14 * (kLeaves - 1));
  EXPECT_EQ(samples.Number("vmpulse_opcode_pairs_total", {{"first", "call"}, {"second", "add"}}),
            kLeaves - 1);
  EXPECT_EQ(samples.Text("vmpulse_opcode_pairs_total", {{"first", "return"}}), "absent");
}

TEST_F(ExampleVm, CountsHighSlotsTogether) {
  const std::string text = R"(
.global a b c d e f g h i
.function main
.local a b c d e f g h i
  load g
  store h
  load i
  store i
  load_global h
  store_global b
  load_global i
  return)";
  const Walk walk = WalkThrough(text, {});
  ASSERT_EQ(walk.variables.at("store 0 7+"), 2);
  ExpectCountsOf(walk, Counts({Written(text)}, ""));
}

TEST_F(ExampleVm, DisabledHasNothingOfTheLibraryInIt) {
  const auto symbols = [](const std::string& path) { return Execute({"nm", path}).output; };
  EXPECT_THAT(symbols(binary_), HasSubstr(" vmpulse_"));
  EXPECT_THAT(symbols(binary_ + "-disabled"),
              AllOf(HasSubstr(" main"), Not(HasSubstr(" vmpulse_"))));
}

TEST_F(ExampleVm, WarnsAndKeepsRunningIfItCannotMakeItsFile) {
  const Result result = Execute({"env", "VMPULSE_ENABLE=1", "VMPULSE_DIR=" + (files_ / "no/such"),
                                 binary_, Shipped("fib"), "10"});
  EXPECT_EQ(result.output, "55\n");
  EXPECT_EQ(result.errors, "counting stays off: No such file or directory\n");
}

}  // namespace
}  // namespace vmpulse::test
