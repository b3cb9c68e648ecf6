// Choosing what is counted, and which methods get series.
#include "agent/integration/bytecode_fixture.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using BytecodeSwitching = AgentTest;
using BytecodeOptions = AgentTest;

constexpr const char* kControlFlow = "counted.ControlFlow.applyAsInt(I)I";
constexpr const char* kOperations = "counted.Operations.applyAsInt(I)I";

TEST_P(BytecodeSwitching, EachAttachSaysWhatIsCountedFromThenOn) {
  ObservedJvm& jvm = Start();
  jvm.Do("Counted.load 1 0");
  const auto run_with = [&jvm](const std::string& options) {
    EXPECT_EQ(jvm.Attach(options).status, 0);
    jvm.Do("Counted.run control_flow 14");
    jvm.Do("Counted.run operations 1");
    const Samples samples = jvm.ReadAfterPoll();
    const auto entries = [&samples](const char* method) {
      return samples.Sum(kMethodEvents, {{"method", method}, {"point", "entry"}});
    };
    return std::pair<int, int>(entries(kControlFlow), entries(kOperations));
  };
  EXPECT_EQ(run_with("gc"), std::pair(0, 0));
  EXPECT_EQ(jvm.Read().Text(kOpcodes), "absent");
  EXPECT_EQ(run_with("bytecode=counted.ControlFlow:counte"), std::pair(1, 0));
  EXPECT_EQ(jvm.Read().Text(kRewritten, {{"package", "counte"}}), "0");
  EXPECT_EQ(run_with("bytecode=counted.*"), std::pair(2, 1));
  EXPECT_EQ(run_with("bytecode=counted.Operations"), std::pair(2, 2));
  EXPECT_EQ(jvm.Read().Text(kRewritten, {{"package", "counted.Operations"}}), "9");
  EXPECT_EQ(run_with("bytecode=off"), std::pair(2, 2));
  EXPECT_EQ(run_with("bytecode=on"), std::pair(2, 3));
}

TEST_P(BytecodeSwitching, SwitchingOffAndOnTakesNoNewCounters) {
  ObservedJvm& jvm = Start(CountedLaunch());
  const double methods = jvm.Read().Sum(kRewritten);
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(jvm.Attach(i % 2 == 0 ? "bytecode=off" : "bytecode=on").status, 0);
  }
  EXPECT_EQ(jvm.Read().Sum(kRewritten), methods);
}

TEST_P(BytecodeSwitching, CodeCanBeChangedWhileItRuns) {
  ObservedJvm& jvm = Start(CountedLaunch());
  jvm.Do("Counted.start platform 2 1000 control_flow 280");
  for (const char* options : {"bytecode=off", "bytecode=on", "probes=none", "bytecode=counted"}) {
    EXPECT_EQ(jvm.Attach(options).status, 0);
  }
  jvm.Do("Counted.join");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_GT(samples.Sum(kOpcodes), 0);
  EXPECT_EQ(samples.Sum(kMethodEvents, {{"point", "entry"}}),
            samples.Sum(kMethodEvents, {{"point", "exit"}}));
}

FOR_SETUPS(BytecodeSwitching, {8, 11, 17, 21, 25}, {false});

TEST_P(BytecodeOptions, AMethodThatGetsHotLateGetsASeriesAndTotalsStayRight) {
  ObservedJvm& jvm = Start({.options = "max_series=20,bytecode=counted"});
  jvm.Do("EdgeCases.makeMany 100 1");
  jvm.Do("EdgeCases.runMany 0 100 10");
  EXPECT_EQ(jvm.ReadAfterPoll().Select(kMethodEvents, {{"point", "entry"}}).size(), 10 + 1);
  jvm.Do("EdgeCases.runMany 99 100 1000000");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_GT(Entries(samples, "counted.Many99.m0(I)I"), 990'000);
  EXPECT_EQ(samples.Sum(kMethodEvents, {{"point", "entry"}}), 100 + 2 * (1000 + 1'000'000));
}

TEST_P(BytecodeOptions, AClassThatIsLoadedAgainKeepsItsCounters) {
  ObservedJvm& jvm = Start({.options = "bytecode=counted"});
  jvm.Do("EdgeCases.again 300");
  jvm.Do("collect");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_EQ(Entries(samples, "counted.Again.applyAsInt(I)I"), 300);
  EXPECT_EQ(samples.Number(kRewritten), 2);
  EXPECT_GE(samples.Number("jvm_classes_unloaded_total"), 300);
}

TEST_P(BytecodeOptions, ExactExceptionsLeaveOutTheRethrowsOfCountingCode) {
  const auto throws = [](const std::string& options) {
    ObservedJvm jvm(GetParam(), {.options = "max_series=1000,exceptions=exact," + options});
    jvm.Do("Counted.load 1 0");
    jvm.Do("Counted.run control_flow 1400");
    return jvm.ReadAfterPoll().Number("vmpulse_exceptions_thrown_total",
                                      Class("counted.ControlFlow$Stackless"));
  };
  EXPECT_EQ(throws("bytecode=counted"), throws(""));
}

TEST_P(BytecodeOptions, ARunReportsHotMethodsHotLoopsAndPairs) {
  const Result result =
      Execute(Vmpulse({"run", "--agent-options", "bytecode=counted", "--", JavaOf(jdk())}) +
                  SubjectArguments(),
              "Counted.load 1 0\nCounted.run operations 500\n");
  EXPECT_EQ(result.status, 0);
  for (const char* table :
       {"Hot methods.* 500 [^\n]*counted.Operations.copy",
        "Hot loops.* 4,000 [^\n]*counted.Operations.copy", "superinstructions.* iinc +goto"}) {
    EXPECT_THAT(result.errors, testing::ContainsRegex(table));
  }
}

TEST_P(BytecodeOptions, ANameThatMatchesNothingIsPointedOut) {
  ObservedJvm jvm(GetParam());
  EXPECT_THAT(jvm.Attach("bytecode=Subject:cuonted").output, HasSubstr(": 0 methods of cuonted"));
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Errors(), "vmpulse: bytecode found no method to count in cuonted\n");
}

TEST_P(BytecodeOptions, NothingIsCountedIfAddressSpaceIsLimited) {
  const Scratch segments("/dev/shm");
  Jvm jvm({"prlimit", "--as=64000000000", JavaOf(jdk()), "-Xmx64m",
           AgentFlag("bytecode=counted,dir=" + segments.path())});
  EXPECT_THAT(jvm.Errors(), testing::ContainsRegex("bytecode not started.*ulimit -v"));
  EXPECT_EQ(ReadFolder(segments).Text("vmpulse_agent_probe_enabled", {{"probe", "bytecode"}}), "0");
}

FOR_SETUPS(BytecodeOptions, {8, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
