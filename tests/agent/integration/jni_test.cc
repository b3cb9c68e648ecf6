// JNI handles, against libraries that make a known number and against jcmd.
#include <re2/re2.h>

#include "agent/integration/fixture.h"

namespace vmpulse::test {
namespace {

using testing::ElementsAre;

Labels Made(const std::string& kind, const std::string& library = "libmaker.so") {
  return {{"kind", kind}, {"library", library}};
}

// Returns the numbers of created, deleted and live handles.
std::vector<double> Handles(const Samples& samples, const Labels& labels) {
  return {samples.Sum("vmpulse_jni_handle_creations_total", labels),
          samples.Sum("vmpulse_jni_handle_deletions_total", labels),
          samples.Sum("vmpulse_jni_live_handles", labels)};
}

class Jni : public AgentTest {
 protected:
  // Returns the JVM's numbers of global and weak handles. JDK 8 does not count the weak ones.
  static std::pair<double, double> AskJcmd(const Jvm& jvm) {
    const Result dump = Jcmd(jdk(), jvm, {"Thread.print"});
    std::pair<double, double> counts{};
    EXPECT_TRUE(RE2::PartialMatch(dump.output, R"(JNI global ref\w+: (\d+))", &counts.first))
        << dump.output << dump.errors;
    RE2::PartialMatch(dump.output, R"(weak refs: (\d+))", &counts.second);
    return counts;
  }
};

TEST_P(Jni, HandlesCountForTheLibraryThatMadeThemWhoeverDeletesThem) {
  ObservedJvm& jvm = Start();
  LoadNatives(jvm);
  jvm.Do("Natives.leak 1000 300");
  jvm.Do("Natives.delete 400 100");
  const Samples samples = jvm.Read();
  EXPECT_THAT(Handles(samples, Made("global")), ElementsAre(1000, 400, 600));
  EXPECT_THAT(Handles(samples, Made("weak")), ElementsAre(300, 100, 200));
  EXPECT_THAT(Handles(samples, {{"library", "libdeleter.so"}}), ElementsAre(0, 0, 0));
  EXPECT_EQ(samples.Text("vmpulse_native_method_binds_total", {{"library", "libmaker.so"}}), "2");
  EXPECT_EQ(samples.Text("vmpulse_native_method_binds_total", {{"library", "libdeleter.so"}}), "1");
  EXPECT_THAT(Handles(samples, {{"kind", "local"}}), ElementsAre(0, 0, 0));
}

// With an attach, the method was bound before the agent could see that. It runs long enough to be
// called from compiled code too.
TEST_P(Jni, ATailCallCountsForItsLibrary) {
  ObservedJvm& jvm = Start({.prepare = [](Jvm& early) {
    LoadNatives(early);
    early.Do("Natives.leakByTailCall 1");
  }});
  jvm.Do("Natives.leakByTailCall 50000");
  EXPECT_EQ(Handles(jvm.Read(), Made("global"))[2], is_attached() ? 50000 : 50001);
}

TEST_P(Jni, HandlesFromBeforeTheProbeStartedAreNeverCounted) {
  ObservedJvm& jvm = Start({.options = "jni=off", .prepare = [](Jvm& early) {
                              LoadNatives(early);
                              early.Do("Natives.leak 500 500");
                            }});
  ASSERT_EQ(jvm.Attach("jni").status, 0);
  jvm.Do("Natives.leak 20 10");
  jvm.Do("Natives.delete 300 300");
  EXPECT_THAT(Handles(jvm.Read(), Made("global")), ElementsAre(20, 20, 0));
  EXPECT_THAT(Handles(jvm.Read(), Made("weak")), ElementsAre(10, 10, 0));

  jvm.Do("Natives.leak 7 0");
  ASSERT_EQ(jvm.Attach("jni=off").status, 0);
  jvm.Do("Natives.leak 5 0");
  jvm.Do("Natives.delete 8 0");
  EXPECT_THAT(Handles(jvm.Read(), Made("global")), ElementsAre(27, 23, 4));
}

TEST_P(Jni, LocalHandlesFramesAndCriticalSectionsAreCountedOnRequest) {
  ObservedJvm& jvm = Start({.options = "jni_locals", .prepare = LoadNatives});
  jvm.Do("Natives.locals 0");
  const Samples before = jvm.Read();
  jvm.Do("Natives.locals 50");
  const Samples samples = jvm.Read();
  EXPECT_THAT(Handles(samples, Made("local")), ElementsAre(250, 100, 0));
  EXPECT_THAT(Handles(samples, {{"library", "libjvm.so"}}), ElementsAre(0, 0, 0));
  for (const char* result : {"freed", "empty"}) {
    const auto pops = [result](const Samples& s) {
      return s.Sum("vmpulse_jni_local_frame_pops_total", {{"result", result}});
    };
    EXPECT_EQ(pops(samples) - pops(before), 50) << result;
  }
  const Labels maker = {{"library", "libmaker.so"}};
  EXPECT_EQ(samples.Text("vmpulse_jni_critical_sections_total", maker), "100");
  EXPECT_GT(samples.Number("vmpulse_jni_critical_seconds_total", maker), 0.05);
}

// A compilation in progress holds handles, which jcmd would count. So the JVM compiles only the
// loop in which sqlite-jdbc checks its unpacked library, and finishes that before it goes on.
TEST_P(Jni, SqliteAgreesWithJcmd) {
  // The probes of waiting threads have weak handles of their own, which only jcmd counts.
  ObservedJvm& jvm =
      Start({.options = "probes=none,jni",
             .flags = {"-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=quiet",
                       "-XX:CompileCommand=compileonly,org/sqlite/SQLiteJDBCLoader.*",
                       "-XX:CompileCommand=compileonly,java/io/BufferedInputStream.*"}});
  const auto live = [&jvm](const std::string& kind) {
    return Handles(jvm.Read(), Made(kind, "sqlite-3.50.3.0-*-libsqlitejdbc.so"))[2];
  };
  const double weak_before = AskJcmd(jvm).second;
  jvm.Do("Sqlite.open");
  jvm.Do("Sqlite.define 0 1");
  const auto [global, weak] = AskJcmd(jvm);
  EXPECT_GT(live("weak"), 0);
  if (jdk() > 8) {
    EXPECT_EQ(live("weak"), weak - weak_before);
  }

  const double start = live("global");
  jvm.Do("Sqlite.define 1 75");
  EXPECT_GE(live("global") - start, 75);
  EXPECT_EQ(live("global") - start, AskJcmd(jvm).first - global);
  jvm.Do("Sqlite.close");
  EXPECT_EQ(live("global") - start, AskJcmd(jvm).first - global);
}

FOR_SETUPS(Jni);

}  // namespace
}  // namespace vmpulse::test
