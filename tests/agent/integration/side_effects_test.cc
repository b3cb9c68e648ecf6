// What the agent leaves behind in a JVM: in its class archives, in what reflection sees, and in the
// classes of the JDK that it initialises.
#include "agent/integration/bytecode_fixture.h"
#include "agent/integration/waiting.h"
#include "format/agent_options.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

using ClassArchive = AgentTest;

// A class archive holds only classes from jars.
TEST_P(ClassArchive, ThatIsWrittenAfterAnAttachRunsWithoutTheAgent) {
  const Scratch work;
  OutputOf({"sh", "-c", R"(cd "$0" && cmake -E tar cf "$1" --format=zip .)", BuildPath("java"),
            work / "app.jar"});
  const std::string archive = work / "app.jsa";
  const auto java = [&](const std::string& flag) {
    return Command{JavaOf(jdk()), flag, "-cp", work / "app.jar", "Subject"};
  };

  Child first(java("-XX:ArchiveClassesAtExit=" + archive));
  first.ReadUntil("ready\n");
  const Result attach = Execute(
      Vmpulse({"attach", std::to_string(first.pid()), "bytecode=reflected", "dir=" + work.path()}));
  EXPECT_EQ(attach.status, 1);
  EXPECT_THAT(attach.errors,
              HasSubstr("bytecode not started: this JVM is recording a class archive"));
  EXPECT_THAT(attach.output, HasSubstr("on: monitors, "));
  first.Send("Reflection.run");
  ASSERT_EQ(first.Wait(), 0) << first.Errors();

  for (const char* name : {"VmpulseCounters", "vmpulse/Binder"}) {
    EXPECT_EQ(Occurrences(Contents(archive), name), 0) << name;
  }
  ASSERT_GT(Occurrences(Contents(archive), "reflected/Shapes"), 0);
  const Result second = Execute(java("-XX:SharedArchiveFile=" + archive), "Reflection.run\n");
  EXPECT_EQ(second.output, "ready\ndone\n") << second.errors;
}

FOR_SETUPS(ClassArchive, {17, 21, 25}, {true});

using Reflection = AgentTest;

TEST_P(Reflection, SeesTheSameWhileBytecodesAreCountedAndAfterwards) {
  ObservedJvm& jvm = Start();
  const std::string before = jvm.Do("Reflection.print");
  ASSERT_THAT(before, AllOf(HasSubstr("orderId, 16"), Not(HasSubstr("initialised\n"))));
  for (const char* option : {"bytecode=reflected", "bytecode=off", "bytecode=on"}) {
    ASSERT_EQ(jvm.Attach(option).status, 0);
    jvm.Do("Reflection.run");
    EXPECT_EQ(jvm.Do("Reflection.print"), before) << option;
  }
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_EQ(Entries(samples, "reflected.Shapes.find(JLjava/lang/String;)Ljava/lang/String;"), 2);
  EXPECT_EQ(samples.Sum(kSkipped), 0);
}

FOR_SETUPS(Reflection, kUsualJdks, {false});

class ShortOfMemory : public AgentTest {
 protected:
  static void AttachWhileShortOf(const std::string& area, const std::string& command,
                                 const Command& flags) {
    const Scratch folder;
    Jvm jvm(Command{JavaOf(jdk()), "-XX:TieredStopAtLevel=1"} + flags);
    const auto attach = [&](const std::string& options) {
      return Execute(
          Vmpulse({"attach", std::to_string(jvm.pid()), "dir=" + folder.path(), options}));
    };
    // From JDK 21 on, the JVM's own part of the first attach runs Java code.
    if (jdk() >= 21) {
      ASSERT_EQ(attach("probes=none").status, 0);
    }
    jvm.Send(command);
    jvm.ReadUntil("full\n");
    const Result result = attach("probes=default,interval=20ms");
    EXPECT_THAT(result.errors,
                HasSubstr("thread_sites not started: the " + area + " is nearly full"));
    EXPECT_THAT(result.output,
                testing::ContainsRegex(
                    "on: monitors, sites, jni, (allocation, allocation_sites, )?gc, thread_pools, "
                    "(busy_threads, )?container, process\n"));

    jvm.Do("");
    EXPECT_GT(Figures(jvm.Do("Shortage.useJdk")).at("beans"), 10);
    EXPECT_TRUE(Eventually([&] { return ReadFolder(folder).Has("jvm_threads_deadlocked"); }));
    const Samples samples = ReadFolder(folder);
    EXPECT_EQ(samples.Text(kEnabled, Probe("beans")), "1");
    EXPECT_EQ(samples.Sum(kErrors), samples.Sum(kErrors, {{"reason", "low_memory"}}));
    EXPECT_EQ(jvm.Wait(), 0) << jvm.Errors();
  }
};

TEST_P(ShortOfMemory, AnAttachToAFullHeapBreaksNoClassAndTheProbesStartLater) {
  AttachWhileShortOf("heap", "Shortage.ofHeap", {"-XX:+UseSerialGC", "-Xmx16m"});
}

// The parallel collector reports its empty survivor space as free.
TEST_P(ShortOfMemory, AFullHeapIsRecognisedAlthoughMuchOfItSeemsFree) {
  AttachWhileShortOf("heap", "Shortage.ofHeap",
                     {"-XX:+UseParallelGC", "-Xms32m", "-Xmx32m", "-Xmn16m", "-XX:SurvivorRatio=2",
                      "-XX:-UseAdaptiveSizePolicy", "-XX:-UseGCOverheadLimit"});
}

TEST_P(ShortOfMemory, GarbageDoesNotKeepProbesFromStarting) {
  ObservedJvm& jvm = Start({.flags = {"-XX:+UseSerialGC", "-Xms64m", "-Xmx64m"},
                            .prepare = [](Jvm& quiet) { quiet.Do("Shortage.seemingly"); }});
  EXPECT_EQ(jvm.Read().Text(kEnabled, Probe("beans")), "1");
}

TEST_P(ShortOfMemory, AnAttachToAFullMetaspaceBreaksNoClassAndTheProbesStartLater) {
  AttachWhileShortOf("metaspace", "Shortage.ofMetaspace",
                     {"-XX:+UseSerialGC", "-XX:MaxMetaspaceSize=32m"});
}

// Those that need no free memory must load no class, because that alone could end a JVM that has
// -XX:+ExitOnOutOfMemoryError.
TEST_P(ShortOfMemory, ProbesThatDoNotWaitForMemoryLoadNoClass) {
  ObservedJvm jvm({jdk(), false}, {"probes=none", {"-verbose:class"}});
  ASSERT_EQ(jvm.Attach("probes=none").status, 0);
  const std::string before = jvm.Output();
  std::string options = "probes=none";
  for (const jvm::ProbeSpec& spec : jvm::kProbes) {
    const bool is_supported = jdk() > 8 || !std::string_view(spec.name).starts_with("allocation");
    if (!spec.RunsJava() && spec.default_mode != jvm::ProbeMode::kOff && is_supported)
      options.append(",").append(spec.name);
  }
  ASSERT_EQ(jvm.Attach(options).status, 0);
  EXPECT_EQ(jvm.ReadAfterPoll().Text(kEnabled, Probe("monitors")), "1");
  EXPECT_EQ(jvm.Output().substr(before.size()), "");
}

// Memory may be short by the time of a later poll, so those must have nothing left to load. The
// program has run the same commands before, and so loads nothing itself. Asking for a
// monitor's owner does load classes, after its own check for free memory. Any brief contention can
// cause that, so the test gets it over with first.
TEST_P(ShortOfMemory, PollsLoadNoClassOnceTheProbesHaveStarted) {
  const auto work = [](Jvm& jvm) {
    for (const char* command :
         {"Contention.idle platform", "allocate 20 100", "Throwing.fresh 2 0"})
      jvm.Do(command);
  };
  ObservedJvm jvm(
      {jdk(), false},
      {"probes=none", {"-verbose:class", "-Xmn200m", "-XX:NativeMemoryTracking=summary"}});
  for (int i = 0; i < 20; ++i)
    jvm.Do("Throwing.fresh 1 0");  // Reflection generates a class by then.
  work(jvm);
  ASSERT_EQ(jvm.Attach("monitors,holders").status, 0);
  jvm.Do("Outage.begin block platform platform 1");
  ASSERT_TRUE(Reaches(jvm, kHolders, At("library.Journal.rotateInBlock"), 0.01));
  jvm.Do("Outage.end");
  ASSERT_EQ(jvm.Attach("probes=default,deadlock_interval=50ms").status, 0);
  const std::string started = jvm.Output();
  ASSERT_THAT(started, HasSubstr("sun.management.ManagementFactoryHelper "));
  work(jvm);
  jvm.Do("collect");
  EXPECT_GT(jvm.ReadAfterPoll().Sum("jvm_memory_pool_allocated_bytes_total"), 0);
  EXPECT_THAT(jvm.Output().substr(started.size()),
              testing::MatchesRegex("((done|frames [0-9.]+)\n)*"));
}

FOR_SETUPS(ShortOfMemory, kUsualJdks, {true});

}  // namespace
}  // namespace vmpulse::test
