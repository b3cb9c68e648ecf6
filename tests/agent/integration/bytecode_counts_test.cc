// Compares bytecode counts with those from single-stepping the JVM, and with those that follow from
// a program's source.
#include <fmt/format.h>
#include <re2/re2.h>

#include "agent/integration/bytecode_fixture.h"

namespace vmpulse::test {
namespace {

using Counts = std::map<std::string, double>;
using BytecodeCounts = AgentTest;
using BytecodeInThreads = AgentTest;

// Reads the opcodes' numbers from the JDK's own header.
std::map<std::string, std::string> OpcodesByMnemonic() {
  const std::string header = Contents(JdkHome(17) + "/include/classfile_constants.h");
  re2::StringPiece rest = header;
  std::map<std::string, std::string> opcodes;
  for (std::string name, number;
       RE2::FindAndConsume(&rest, R"(JVM_OPC_(\w+) *= (\d+))", &name, &number);) {
    opcodes[name] = number;
  }
  return opcodes;
}

// Returns the agent's counts under the names that native/stepper.cc gives them.
Counts CountsIn(const Samples& samples) {
  static const std::map<std::string, std::string> opcodes = OpcodesByMnemonic();
  Counts counts;
  for (auto [name, labels, value] : samples.all()) {
    std::string key;
    if (name == kOpcodes) {
      key = "opcode," + opcodes.at(labels["opcode"]);
    } else if (name == "vmpulse_opcode_pairs_total") {
      key = "pair," + opcodes.at(labels["first"]) + "," + opcodes.at(labels["second"]);
    } else if (name == "vmpulse_opcode_adjacent_pairs_total") {
      key = "adjacent," + opcodes.at(labels["first"]) + "," + opcodes.at(labels["second"]);
    } else if (name == "vmpulse_local_variable_accesses_total") {
      key = "local," + labels["op"] + "," + labels["slot"];
    } else if (name == kMethodEvents) {
      key = "method," + labels["method"] + "," + labels["point"];
    }
    if (!key.empty()) counts[key] = std::stod(value);
  }
  return counts;
}

// Returns counts - factor * other, without the entries that are 0.
Counts Difference(Counts counts, const Counts& other, double factor = 1) {
  for (const auto& [name, value] : other) counts[name] -= factor * value;
  std::erase_if(counts, [](const auto& entry) { return entry.second == 0; });
  return counts;
}

// Returns what the commands execute, by single-stepping them. `output` gets what they print.
Counts SingleStep(int jdk, const std::string& load, const Command& commands, std::string& output) {
  Jvm jvm(
      {JavaOf(jdk), "-XX:-RewriteFrequentPairs", "-agentpath:" + BuildPath("lib/libstepper.so")});
  jvm.Do("Counted.load " + load);
  jvm.Do("Counted.step");
  for (const std::string& command : commands) output += jvm.Do(command);
  EXPECT_EQ(jvm.Wait(), 0) << jvm.Errors();
  return Figures(jvm.Output().substr(jvm.Output().rfind("done\n") + 5));
}

TEST_P(BytecodeCounts, EqualThoseOfSingleSteps) {
  const std::string load = fmt::format("{} 12", jdk() + (is_attached() ? 100 : 0));
  const Command commands = {"Counted.run control_flow 1400", "Counted.run random 12",
                            "Counted.run operations 2", "Counted.run scala 7"};
  std::string expected_output;
  const Counts expected = SingleStep(jdk(), load, commands, expected_output);
  for (const char* rare : {"jsr", "ret", "wide", "goto_w", "athrow", "multianewarray"}) {
    ASSERT_TRUE(expected.contains("opcode," + OpcodesByMnemonic().at(rare))) << rare;
  }

  ObservedJvm& jvm = Start(CountedLaunch({}, load));
  const Counts before = CountsIn(jvm.ReadAfterPoll());
  std::string output;
  for (const std::string& command : commands) output += jvm.Do(command);
  EXPECT_EQ(output, expected_output);
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_THAT(Difference(Difference(CountsIn(samples), before), expected), testing::IsEmpty());
  EXPECT_THAT(samples.Select(kSkipped), testing::IsEmpty());
}

TEST_P(BytecodeCounts, OfOperationsFollowFromTheSource) {
  constexpr int kRounds = 6000;
  ObservedJvm& jvm = Start(CountedLaunch());
  const Samples before = jvm.ReadAfterPoll();
  jvm.Do(fmt::format("Counted.run operations {}", kRounds));
  const Samples samples = jvm.ReadAfterPoll();
  const auto expect = [&](const std::string& name, const char* label, const Counts& each_round) {
    Counts counts;
    for (Sample sample : samples.Select("vmpulse_" + name)) {
      if (name.ends_with("_bucket") && sample.labels["element"] != "byte") continue;
      const double growth = std::stod(sample.value) - before.Sum(sample.name, sample.labels);
      counts[sample.labels[label]] += growth / kRounds;
    }
    EXPECT_THAT(counts, name.ends_with("_bucket")
                            ? testing::Matcher<const Counts&>(testing::IsSupersetOf(each_round))
                            : testing::Matcher<const Counts&>(each_round))
        << name;
  };
  expect("monitor_enters_total", "path", {{"unspecified", 2}});
  expect("monitor_exits_total", "path", {{"unspecified", 2}});
  expect("type_checks_total", "op", {{"instanceof", 2}, {"checkcast", 1}, {"array_store", 1}});
  expect("interface_calls_total", "", {{"", 3}});
  expect("numeric_conversions_total", "op", {{"f2i", 1}, {"f2l", 2}, {"d2i", 3}, {"d2l", 1}});
  expect("object_allocations_total", "path", {{"unspecified", 1}});
  expect("array_allocations_total", "element",
         {{"boolean", 1},
          {"byte", 1},
          {"char", 2},
          {"short", 1},
          {"int", 1},
          {"float", 1},
          {"double", 1},
          {"object", 3},
          {"multi", 1}});
  expect("array_copies_total", "element",
         {{"byte", 8}, {"object_same_type", 1}, {"object_other_type", 1}});
  expect("array_copy_length_sum", "element",
         {{"byte", 15 + 65'536 + 65'537}, {"object_same_type", 2}, {"object_other_type", 3}});
  expect("array_copy_length_bucket", "le",
         {{"0.0", 1},
          {"1.0", 2},
          {"2.0", 3},
          {"4.0", 5},
          {"8.0", 6},
          {"32768.0", 6},
          {"65536.0", 7},
          {"+Inf", 8}});

  jvm.Do("Counted.copyEach");
  const Samples last = jvm.ReadAfterPoll();
  double length = 0;
  for (const char* element :
       {"boolean", "byte", "char", "short", "int", "long", "float", "double", "object_same_type"}) {
    const char* sum = "vmpulse_array_copy_length_sum";
    EXPECT_EQ(last.Sum(sum, {{"element", element}}) - samples.Sum(sum, {{"element", element}}),
              ++length)
        << element;
  }
}

FOR_SETUPS(BytecodeCounts);

// Runs the program once, and then through `command`, which must count exactly `times` as much.
void ExpectMultiple(ObservedJvm& jvm, const std::string& program, const std::string& command,
                    double times) {
  const Counts start = CountsIn(jvm.ReadAfterPoll());
  jvm.Do("Counted.run " + program);
  const Counts before = CountsIn(jvm.ReadAfterPoll());
  const Counts once = Difference(before, start);
  ASSERT_GT(once.size(), 50);

  jvm.Do(command + " " + program);
  Counts last = before;
  for (int i = 0; i < 4; ++i) {
    const Counts now = CountsIn(jvm.ReadAfterPoll());
    EXPECT_THAT(Difference(now, last), testing::Each(testing::Pair(testing::_, testing::Gt(0))));
    last = now;
  }
  jvm.Do("Counted.join");
  const Counts all = Difference(CountsIn(jvm.ReadAfterPoll()), before);
  EXPECT_THAT(Difference(all, once, times), testing::IsEmpty()) << command;
}

TEST_P(BytecodeInThreads, StayExactInCompiledCodeAndNeverFall) {
  ObservedJvm& jvm = Start(CountedLaunch({}, "2 3"));
  ExpectMultiple(jvm, "control_flow 280", "Counted.start platform 4 750", 3000);
  ExpectMultiple(jvm, "random 5", "Counted.start platform 4 1000", 4000);
  // Each yields in the middle of a method, and may go on with another carrier.
  if (jdk() >= 21) ExpectMultiple(jvm, "control_flow 140", "Counted.start virtual 5000 1", 5000);
}

TEST_P(BytecodeInThreads, StayExactWhenThreadsCollideInTheTable) {
  ExpectMultiple(Start(CountedLaunch()), "control_flow 14000", "Counted.collide 12", 12);
}

TEST_P(BytecodeInThreads, TakeNoMemoryForThreadsThatHaveEnded) {
  ObservedJvm& jvm = Start(CountedLaunch({"-Xmx64m"}));
  const double before = jvm.Mebibytes("VmData");
  ExpectMultiple(jvm, "control_flow 28", "Counted.oneAfterAnother 1000", 1000);
  ExpectMultiple(jvm, "control_flow 28", "Counted.start platform 500 1", 500);
  // There were 1,500 slabs of 16 MiB, and at most 30 may be left.
  EXPECT_TRUE(Eventually([&] { return jvm.Mebibytes("VmData") < before + 30 * 16; }));
}

FOR_SETUPS(BytecodeInThreads, {8, 11, 17, 21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
