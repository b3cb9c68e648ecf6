// An application whose bytecodes are counted behaves as before.
#include <fmt/format.h>

#include <filesystem>

#include "agent/integration/bytecode_fixture.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using BytecodeSafety = AgentTest;
using BytecodeInRealPrograms = AgentTest;

TEST_P(BytecodeSafety, StackTracesAndMessagesAreTheSame) {
  const std::string expected = Jvm({JavaOf(jdk())}).Do("Counted.printStackTraces");
  ASSERT_THAT(expected, HasSubstr("System.arraycopy(Native Method)\n\tat counted.Behaviour.fail("));
  ObservedJvm& jvm = Start(CountedLaunch());
  EXPECT_EQ(jvm.Do("Counted.printStackTraces"), expected);
  EXPECT_EQ(Entries(jvm.ReadAfterPoll(), "counted.Behaviour.fail(I)V"), 4);
}

TEST_P(BytecodeSafety, AStackOverflowRunsEveryFinallyAndReleasesEveryMonitor) {
  ObservedJvm& jvm = Start(CountedLaunch());
  EXPECT_EQ(Occurrences(jvm.Do("Counted.overflow 60"), "left 0.0\n"), 60) << jvm.Errors();
  EXPECT_EQ(Entries(jvm.ReadAfterPoll(), "counted.Behaviour.overflow()I"), 60);
}

TEST_P(BytecodeSafety, WhatCannotBeCountedRunsAsItIsAndIsNamed) {
  ObservedJvm& jvm = Start({.options = "bytecode=counted:java.util.zip.Adler32:java.lang.Math"});
  EXPECT_EQ(jvm.Do("EdgeCases.limits"), "limits 7.0\nclosed 7.0\nfuture 1.0\n");
  jvm.Do("EdgeCases.checksum");
  const Samples samples = jvm.ReadAfterPoll();
  std::map<std::string, std::string> reasons;
  for (Sample sample : samples.Select(kSkipped)) {
    reasons[sample.labels["method"]] = sample.labels["reason"];
  }
  EXPECT_EQ(reasons, (decltype(reasons){{"counted.Limits.compiled(I)I", "jit_limit"},
                                        {"counted.Limits.huge(I)I", "size_limit"},
                                        {"counted.Limits.bare(I)I", "unusual_code"},
                                        {"counted.Limits.finalize()V", "unusual_code"},
                                        {"counted.Old.locked(I)I", "unusual_code"},
                                        {"counted.Closed.*", "class_loader"},
                                        {"counted.Future.*", "class_version"},
                                        {"java.lang.Math.*", "boot_class"},
                                        {"java.util.zip.Adler32.*", "boot_class"}}));
  EXPECT_EQ(samples.Number(kSkipped, {{"method", "counted.Future.*"}}), 2);
  EXPECT_EQ(samples.Number(kRewritten, {{"package", "counted"}}), 4 + 2);
  EXPECT_EQ(samples.Number(kOpcodes, {{"opcode", "idiv"}}), 900 + 5000);
  EXPECT_THAT(jvm.Attach("bytecode=counted").output, HasSubstr("6 methods of counted"));
}

FOR_SETUPS(BytecodeSafety);

TEST_P(BytecodeInRealPrograms, BothJitCompilersCompileEveryMethod) {
  for (const char* tiers : {"-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"}) {
    ObservedJvm jvm(GetParam(), CountedLaunch({tiers, "-Xcomp", "-XX:+PrintCompilation",
                                               "-XX:CompileCommand=compileonly,counted/*.*"}));
    jvm.Do("Counted.run control_flow 1400");
    jvm.Do("Counted.run operations 2");
    jvm.Do("Counted.run scala 7");
    EXPECT_EQ(Entries(jvm.ReadAfterPoll(), "counted.ControlFlow.locked(Ljava/lang/Object;I)I"),
              100);
    EXPECT_EQ(jvm.Wait(), 0);
    EXPECT_THAT(jvm.Output(), HasSubstr("counted.ControlFlow::locked ("));
    EXPECT_THAT(jvm.Output(), HasSubstr("counted.Scala::locked ("));
    // Only these are checked, because C1 never compiles the callers that work.Assembled generates.
    EXPECT_THAT(
        jvm.Output(),
        Not(testing::ContainsRegex(
            "counted.(ControlFlow|Operations|Scala::locked)[^\n]*(SKIPPED|not compilable)")));
  }
}

// Runs a program with counting, and returns its output. More than `methods` methods must have been
// rewritten, and almost none skipped.
std::string RunCounted(int jdk, const std::string& packages, double methods, const Command& rest) {
  const Scratch segments("/dev/shm");
  const Result result =
      Execute(Command{JavaOf(jdk), "-Xmx256m",
                      AgentFlag(fmt::format("dir={},bytecode={}", segments.path(), packages))} +
              rest);
  EXPECT_EQ(result.status, 0) << result.output;
  EXPECT_EQ(result.errors, "");
  const Samples samples = ReadFolder(segments);
  EXPECT_GT(samples.Sum(kRewritten), methods);
  EXPECT_EQ(samples.Sum(kSkipped), samples.Sum(kSkipped, {{"reason", "jit_limit"}}));
  EXPECT_LT(samples.Sum(kSkipped), 10);
  EXPECT_GT(samples.Sum(kOpcodes), 1e7);
  EXPECT_NEAR(samples.Sum(kMethodEvents, {{"point", "exit"}}),
              samples.Sum(kMethodEvents, {{"point", "entry"}}), 20);
  return result.output;
}

TEST_P(BytecodeInRealPrograms, H2GivesTheSameAnswers) {
  const Scratch scratch;
  const std::string script = scratch.Write("work.sql", R"(
    CREATE TABLE t(id INT PRIMARY KEY, g INT, name VARCHAR, amount DECIMAL(12, 2), due DATE) AS
      SELECT x, MOD(x * x, 17), 'n' || MOD(x, 91), x / 7.0, DATEADD(DAY, x, DATE '2000-01-01')
      FROM SYSTEM_RANGE(1, 5000);
    CREATE INDEX ON t(g, name);
    UPDATE t SET amount = amount * 2 WHERE name LIKE 'n1%';
    DELETE FROM t WHERE MOD(id, 13) = 0;
    SELECT g, COUNT(*), SUM(amount), MAX(due), STDDEV_POP(id) FROM t GROUP BY g ORDER BY g;
    SELECT a.name, COUNT(*) FROM t a JOIN t b ON b.id = a.id * 2 GROUP BY a.name ORDER BY 1;
    SELECT id, RANK() OVER (PARTITION BY g ORDER BY amount DESC) FROM t ORDER BY id LIMIT 50;
    SELECT JSON_ARRAYAGG(REGEXP_REPLACE(name, '1', 'one') ORDER BY id) FROM t WHERE id < 30;
    INSERT INTO t(id) VALUES (1);
    SELECT 1 / (id - 7) FROM t;)");
  const Command h2 = {"-cp",  Jar("h2"),      "org.h2.tools.RunScript",
                      "-url", "jdbc:h2:mem:", "-script",
                      script, "-showResults", "-continueOnError"};
  const std::string expected = Execute(QuickJava(jdk()) + h2).output;
  ASSERT_THAT(expected, HasSubstr("Division by zero"));
  EXPECT_EQ(RunCounted(jdk(), "org.h2", 5000, h2), expected);
}

// From JDK 11 on, this also tests classes in a named module.
TEST_P(BytecodeInRealPrograms, JavacWritesTheSameClasses) {
  const Scratch plain;
  const Scratch counted;
  const auto javac = [](const Scratch& out) {
    return Command{"-cp",
                   jdk() == 8 ? JdkHome(8) + "/lib/tools.jar" : "none",
                   "com.sun.tools.javac.Main",
                   "-d",
                   out.path(),
                   SourcePath("tests/agent/java/counted/ControlFlow.java"),
                   SourcePath("tests/agent/java/Subject.java")};
  };
  ASSERT_EQ(Execute(QuickJava(jdk()) + javac(plain)).status, 0);
  RunCounted(jdk(), "com.sun.tools.javac", 5000, javac(counted));
  EXPECT_TRUE(std::filesystem::exists(counted / "counted/ControlFlow.class"));
  EXPECT_EQ(Execute({"diff", "--recursive", plain.path(), counted.path()}).status, 0);
}

FOR_SETUPS(BytecodeInRealPrograms, {8, 11, 17, 21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
