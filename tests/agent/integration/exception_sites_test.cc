// Where exceptions are made, and OutOfMemoryErrors.
#include "agent/integration/waiting.h"

namespace vmpulse::test {
namespace {

using ExceptionSites = AgentTest;

constexpr const char* kBySite = "vmpulse_estimated_exceptions_total";
constexpr const char* kOutOfMemory = "vmpulse_out_of_memory_errors_total";

TEST_P(ExceptionSites, AStormIsSplitByCallerAndHidesNoRareClass) {
  ObservedJvm& jvm = Start({"app=work"});
  jvm.Do("Failing.storm 100000");
  const Samples samples = jvm.Read();
  const auto from = [&samples](const char* caller) {
    return samples.Sum(kBySite, {{"class", "library.Store$Missing"},
                                 {"site", "library.Store.find"},
                                 {"caller", caller},
                                 {"scope", "application"}});
  };
  EXPECT_EQ(samples.Sum(kCaptures, Class("library.Store$Missing")), 100'000);
  EXPECT_NEAR(from("work.Failing.often"), 75'000, 30'000);
  EXPECT_NEAR(from("work.Failing.seldom"), 25'000, 17'000);
  EXPECT_NEAR(samples.Sum(kBySite, {{"class", "java.lang.NumberFormatException"},
                                    {"site", "work.Failing.parse"}}),
              100, 60);
}

TEST_P(ExceptionSites, OnlyThoseThatTheJdkKeepsToItselfHaveTheScopeRuntime) {
  ObservedJvm& jvm = Start();
  jvm.Do("Failing.gzip");
  jvm.Do("Failing.inFuture");
  jvm.Do("Failing.walk");
  const Samples samples = jvm.Read();
  const auto scope = [&samples](const char* type, const Labels& place) {
    Labels labels = place;
    labels["class"] = type;
    std::string scopes;
    for (const Sample& sample : samples.Select(kBySite, labels)) {
      scopes += sample.labels.at("scope") + " " + sample.value;
    }
    return scopes;
  };
  // The newest JDKs find the end of a stream without an exception.
  EXPECT_THAT(scope("java.io.EOFException", At("work.Failing.readWhole")),
              testing::AnyOf("runtime 1", jdk() > 25 ? "" : "runtime 1"));
  EXPECT_EQ(scope("java.io.EOFException", At("work.Failing.readCut")), "application 1");
  EXPECT_EQ(scope("java.util.NoSuchElementException", {}), "application 1");
  EXPECT_EQ(scope("java.nio.file.NoSuchFileException", At("work.Failing.walk")), "application 1");
  EXPECT_THAT(scope("java.lang.NoSuchMethodError", {}), Not(testing::HasSubstr("application")));
}

TEST_P(ExceptionSites, EachKindOfOutOfMemoryErrorIsCountedAndNothingIsPrinted) {
  Command flags = {"-Xmx64m", "-XX:MaxMetaspaceSize=24m", "-XX:+UseSerialGC"};
  if (jdk() > 8)
    flags = flags + Command{"-Xlog:os+thread=off,gc:stdout:pid", "-Xlog:all=error:stderr:none"};
  ObservedJvm& jvm = Start({"interval=1h", flags});
  double total = 0;
  for (const std::string kind : {"heap", "array", "direct", "threads", "metaspace"}) {
    EXPECT_EQ(jvm.Read().Text(kOutOfMemory, {{"kind", kind}}), "0");
    ASSERT_THAT(jvm.Do("Failing.outOf " + kind), testing::HasSubstr("caught 1")) << kind;
    EXPECT_EQ(jvm.Read().Text(kOutOfMemory, {{"kind", kind}}), "1") << kind;
    EXPECT_EQ(jvm.Read().Sum(kOutOfMemory), ++total);
  }
  jvm.Do("Failing.outOf nothing");
  EXPECT_EQ(jvm.Read().Sum(kOutOfMemory), total);
  EXPECT_THAT(jvm.Output() + jvm.Errors(), Not(testing::HasSubstr("Resource Exhausted")));
  // The rest of the JVM's log is as the user set it.
  if (jdk() > 8) {
    EXPECT_THAT(jvm.Output(), testing::ContainsRegex("\n\\[" + std::to_string(jvm.pid()) + "] GC"));
  }
}

FOR_SETUPS(ExceptionSites);

}  // namespace
}  // namespace vmpulse::test
