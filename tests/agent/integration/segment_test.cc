// Where the agent's segment is, and what happens when it is deleted.
#include <atomic>
#include <filesystem>
#include <thread>

#include "agent/integration/fixture.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

// The folder is moved away first, or the agent might refill it before it has been removed.
bool DeleteAndAwaitSegment(const std::string& path) {
  const Scratch removed;
  std::filesystem::rename(std::filesystem::path(path).parent_path(), removed / "segments");
  std::filesystem::remove_all(removed / "segments");
  return Eventually([&] { return std::filesystem::exists(path); });
}

std::string SegmentOf(const ObservedJvm& jvm) {
  return std::filesystem::directory_iterator(jvm.folder())->path();
}

TEST(DeletedSegment, ComesBackForAnExporterThatRunsAndOneThatRestarts) {
  ObservedJvm jvm({}, {"max_series=1000"});
  const Labels fresh = Class("work.Throwing$Fresh");
  Exporter running(Searching(jvm.folder(), "/tmp"));
  jvm.Do("Throwing.fresh 100 0");
  EXPECT_EQ(running.Scrape().Sum(kCaptures, fresh), 100);

  ASSERT_TRUE(DeleteAndAwaitSegment(SegmentOf(jvm)));
  jvm.Do("Throwing.fresh 50 0");
  Exporter restarted(Searching(jvm.folder(), "/tmp"));
  for (Exporter* exporter : {&running, &restarted}) {
    const Samples samples = exporter->Scrape();
    EXPECT_EQ(samples.Sum(kCaptures, fresh), 150);
    EXPECT_EQ(samples.Text("vmpulse_vm_up", jvm.labels()), "1");
  }
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Read().Text("vmpulse_vm_clean_exit"), "1");
  EXPECT_EQ(jvm.Errors(), "");
}

// The exceptions are counted in integers and in a histogram's sum, and the handles in a gauge.
TEST(DeletedSegment, LosesNoCountWhileItIsReplaced) {
  ObservedJvm jvm({}, {"max_series=1000,interval=10ms"});
  LoadNatives(jvm);
  jvm.Do("Throwing.fresh 1 0");
  const std::string path = SegmentOf(jvm);
  std::atomic<int> replaced = 0;
  int rounds = 0;
  {
    const std::jthread deleter([&](const std::stop_token& stop) {
      while (!stop.stop_requested() && DeleteAndAwaitSegment(path)) ++replaced;
    });
    for (; replaced < 40 && rounds < 10'000; ++rounds) {
      jvm.Do("Throwing.fresh 5000 0");
      jvm.Do("Natives.leak 20000 0");
      jvm.Do("Natives.delete 19999 0");
    }
  }
  const Samples after = jvm.Read();
  EXPECT_GE(replaced, 40);
  EXPECT_EQ(after.Number(kCaptures, Class("work.Throwing$Fresh")), 1 + rounds * 5000);
  EXPECT_EQ(after.Number("vmpulse_stack_trace_depth_count"), after.Sum(kCaptures));
  const Labels maker = {{"library", "libmaker.so"}, {"kind", "global"}};
  EXPECT_EQ(after.Number("vmpulse_jni_handle_creations_total", maker), rounds * 20'000);
  EXPECT_EQ(after.Number("vmpulse_jni_live_handles", maker), rounds);
}

TEST(DeletedSegment, ThatCannotComeBackIsReportedOnce) {
  const Scratch scratch;
  std::filesystem::create_directory(scratch / "parent");
  Jvm jvm({DefaultJava(), AgentFlag("interval=10ms,dir=" + scratch / "parent/segments")});
  std::filesystem::rename(scratch / "parent", scratch / "removed");
  std::filesystem::remove_all(scratch / "removed");
  const std::string cause = "was deleted, and cannot be created again (No such file or directory)";
  jvm.AwaitError(cause);
  std::filesystem::create_directory(scratch / "parent");
  EXPECT_TRUE(Eventually([&] { return std::filesystem::exists(scratch / "parent/segments"); }));
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(Occurrences(jvm.Errors(), cause), 1);
}

// With differing real and effective groups, the loader distrusts the environment just as it does
// for a program with file capabilities.
TEST(PrivilegedJvm, SaysThatItIgnoresTheVariableAndNamesTheOption) {
  REQUIRE_ROOT();
  const Scratch folder;
  const auto errors = [&](const std::string& options) {
    return Execute(Command{"unshare", "--mount", "sh", "-c",
                           R"(mount -t tmpfs none /dev/shm && exec "$@")", "sh", "env",
                           "VMPULSE_DIR=" + folder.path(), "setpriv", "--egid=65534",
                           "--keep-groups", kSystemJava, AgentFlag(options)} +
                   SubjectArguments())
        .errors;
  };
  EXPECT_THAT(errors("gc"),
              testing::MatchesRegex("vmpulse: VMPULSE_DIR is ignored, [^\n]* dir=\n"));
  EXPECT_THAT(folder.Files(), testing::IsEmpty());
  EXPECT_EQ(errors("dir=" + folder.path()), "");
}

}  // namespace
}  // namespace vmpulse::test
