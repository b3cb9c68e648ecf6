// After any error the application keeps running, and the agent prints one line.
#include <csignal>
#include <filesystem>

#include "agent/integration/waiting.h"
#include "format/agent_options.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

// Checks that the JVM still works, ends it, and checks that the agent printed one line with `part`.
void ExpectRunsOnWithOneLine(Jvm& jvm, const std::string& part) {
  jvm.Do("contend");
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_THAT(jvm.Output(), MatchesRegex("ready\n(done\n)+"));
  EXPECT_THAT(jvm.Errors(), MatchesRegex("vmpulse: [^\n]*\n"));
  EXPECT_THAT(jvm.Errors(), HasSubstr(part));
}

using Safety = AgentTest;

TEST_P(Safety, WrongOptionsAreIgnoredAndTheOthersApply) {
  ObservedJvm jvm(GetParam(), {.options = "colour=s3cret,jni=maybe,\033[2J\nx,gc=off"});
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Text(kErrors, {{"reason", "bad_option"}}), "3");
  EXPECT_EQ(samples.Text(kEnabled, {{"probe", "jni"}}), "1");
  EXPECT_EQ(samples.Text(kEnabled, {{"probe", "gc"}}), "0");
  ExpectRunsOnWithOneLine(
      jvm, R"(ignored the unknown option "colour"; ignored "jni=maybe", which takes on or off)");
  EXPECT_THAT(jvm.Errors(), Not(HasSubstr("\033")));
}

TEST_P(Safety, WithNoProbesNothingIsCounted) {
  ObservedJvm& jvm = Start({.options = "probes=none"});
  LoadNatives(jvm);
  for (const char* command :
       {"Contention.monitor 2", "Contention.lock 2 plain", "Throwing.fresh 2 0", "Natives.leak 2 2",
        "allocate 50 100", "collect"}) {
    jvm.Do(command);
  }
  EXPECT_EQ(jvm.ReadAfterPoll().Select(kEnabled).size(), jvm::kProbes.size());
  const Samples samples = jvm.ReadCopy();
  EXPECT_EQ(samples.Sum(kEnabled), 0);
  for (const Sample& sample : samples.all()) {
    EXPECT_THAT(sample.name, MatchesRegex("vmpulse_(agent|library|vm)_.*"));
  }
}

TEST_P(Safety, AnotherAgentKeepsItsSamplerAndItsHooks) {
  ObservedJvm jvm(GetParam(), {.flags = {"-agentpath:" + BuildPath("lib/librival.so")}});
  LoadNatives(jvm);
  const Samples early = jvm.ReadAfterPoll();
  jvm.Do("Throwing.fresh 500 0");
  jvm.Do("Natives.leak 300 0");
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Text("vmpulse_stack_trace_captures_total", Class("work.Throwing$Fresh")),
            "500");
  EXPECT_EQ(samples.Text("vmpulse_jni_live_handles", {{"library", "libmaker.so"}}), "300");
  EXPECT_EQ(early.Sum(kErrors, {{"probe", "allocation"}, {"reason", "other_agent"}}), jdk() > 8);
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(
      jvm.Errors(),
      jdk() > 8 ? "vmpulse: allocation not started: another agent is sampling allocations\n" : "");
  const auto rivals = Figures(jvm.Output().substr(jvm.Output().rfind("fills")));
  EXPECT_GE(rivals.at("fills"), 500);
  EXPECT_GE(rivals.at("handles"), 300);
}

FOR_SETUPS(Safety);

using StartUp = AgentTest;

TEST_P(StartUp, AnAgentThatIsGivenThreeTimesFromTwoFilesRunsOnce) {
  const Scratch scratch;
  std::filesystem::copy_file(AgentPath(), scratch / "copy.so");
  ObservedJvm jvm(GetParam(), {.flags = {AgentFlag("gc=off"),
                                         "-agentpath:" + scratch / "copy.so" + "=jni=off"}});
  const Samples samples = jvm.Read();
  EXPECT_EQ(samples.Text(kErrors, {{"reason", "other_agent"}}), "1");
  EXPECT_EQ(samples.Sum(kEnabled, {{"probe", "gc"}}) + samples.Sum(kEnabled, {{"probe", "jni"}}),
            0);
  ExpectRunsOnWithOneLine(jvm, "given more than once");
}

TEST_P(StartUp, TheJdksToolsThatInheritTheFlagPublishNothing) {
  const Scratch folder;
  const std::string bin = std::filesystem::canonical(JavaOf(jdk())).parent_path();
  for (const Command& tool : {Command{bin + "/jcmd", "-l"}, Command{bin + "/keytool", "-help"},
                              Command{bin + "/java", "-version"}}) {
    const Result result =
        Execute(Command{"env", "JAVA_TOOL_OPTIONS=" + AgentFlag("dir=" + folder.path())} + tool);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("Picked up"), Not(HasSubstr("vmpulse:"))));
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(folder.Files(), testing::IsEmpty()) << tool[0];
  }
}

TEST_P(StartUp, OnlyAnExitThatTheApplicationAskedForIsClean) {
  const Scratch scratch;
  const Command flags = {
      "-Xmx32m", "-XX:+ExitOnOutOfMemoryError", "-XX:ErrorFile=" + scratch / "crash",
      jdk() > 8 ? "-XX:-CreateCoredumpOnCrash" : "-XX:+SuppressFatalErrorMessage"};
  const std::vector<std::pair<std::function<void(Jvm&)>, std::string>> endings = {
      {[](Jvm&) {}, "1"},
      {[](Jvm& jvm) { jvm.Send("Stress.exit exit"); }, "1"},
      {[](Jvm& jvm) { jvm.Signal(SIGTERM); }, "1"},
      {[](Jvm& jvm) { jvm.Signal(SIGSEGV); }, "0"},
      {[](Jvm& jvm) { jvm.Send("Allocating.exhaust"); }, "0"}};
  for (size_t i = 0; i < endings.size(); ++i) {
    ObservedJvm jvm(GetParam(), {.flags = flags});
    endings[i].first(jvm);
    if (i == 0) jvm.Wait();
    ASSERT_TRUE(Eventually([&] { return jvm.Read().Text("vmpulse_vm_up") == "0"; })) << i;
    EXPECT_EQ(jvm.Read().Text("vmpulse_vm_clean_exit"), endings[i].second) << i;
  }
}

TEST_P(StartUp, PollsGoOnAfterTheHeapWasFull) {
  ObservedJvm jvm(GetParam(), {"interval=10ms", {"-Xmx24m"}});
  jvm.Do("Allocating.exhaust");
  EXPECT_GT(jvm.ReadAfterPoll().Number("jvm_memory_used_bytes", {{"area", "heap"}}), 0);
  EXPECT_EQ(jvm.Wait(), 0);
}

// One failed read causes a few collections. If the agent retried, it would cause them for as long
// as the heap is full.
TEST_P(StartUp, AFullHeapIsNotCollectedOverAndOverForTheAgent) {
  ObservedJvm jvm(GetParam(), {"interval=1h", {"-Xmx8m", "-XX:+UseSerialGC"}});
  EXPECT_LE(Figures(jvm.Do("Allocating.idleWhenFull")).at("collections"), 12);
}

TEST_P(StartUp, WhatMainCanStillConfigureIsLeftUninitialised) {
  ObservedJvm jvm(GetParam(), {"deadlock_interval=50ms", {"-verbose:class"}});
  jvm.Do("collect");
  jvm.Do("Allocating.direct 2 100");
  const Samples samples = jvm.ReadAfterPoll();
  EXPECT_GT(samples.Sum("jvm_memory_pool_allocated_bytes_total"), 0);
  EXPECT_EQ(samples.Sum("jvm_buffer_pool_capacity_bytes"), 200);
  EXPECT_EQ(samples.Select("jvm_buffer_pool_capacity_bytes").size(), jdk() >= 17 ? 3 : 2);
  for (const char* name :
       {"java.util.logging.LogManager ", "java.util.Arrays$LegacyMergeSort ", "java.util.TimeZone ",
        "java.util.concurrent.ForkJoinPool ", "java.net.InetAddress ", "sun.nio.ch.IOUtil ",
        "javax.management.MBeanServerFactory "}) {
    EXPECT_EQ(Occurrences(jvm.Output(), name), 0) << name;
  }
}

// Networking reads this property once, when it is initialised.
TEST_P(StartUp, MainCanStillSwitchIpv6Off) {
  for (const char* options : {"", "newest_jdk=8"}) {
    ObservedJvm jvm(GetParam(), {options});
    EXPECT_GT(jvm.ReadAfterPoll().Number("jvm_threads_current"), 0);
    EXPECT_EQ(jvm.Do("Settings.ipv4Only"), "IPv4 only\n") << options;
  }
}

FOR_SETUPS(StartUp, {8, 11, 17, 21, 25}, {false});

TEST(Degrading, WhatJdk8LacksIsReportedOnlyIfItWasAskedFor) {
  REQUIRE_JDK(8);
  ObservedJvm silent({8});
  EXPECT_EQ(silent.Read().Text(kEnabled, {{"probe", "allocation"}}), "0");
  EXPECT_EQ(silent.Errors(), "");
  ObservedJvm jvm({8}, {.options = "allocation"});
  EXPECT_EQ(jvm.Read().Text(kErrors, {{"probe", "allocation"}, {"reason", "unavailable"}}), "1");
  ExpectRunsOnWithOneLine(jvm, "allocation not started: it needs JDK 11 or later");
}

// The option makes the agent treat this JDK as it will treat the next one that is released.
TEST(Degrading, OnAJdkThatIsNotKnownOnlyTheCautiousProbesRunUntilItIsAllowed) {
  ObservedJvm jvm({17}, {.options = "newest_jdk=16,bytecode=Subject"});
  const Samples cautious = jvm.ReadAfterPoll();
  std::string names;
  for (const jvm::ProbeSpec& spec : jvm::kProbes) {
    if (!spec.UsesInternals()) continue;
    names.append(names.empty() ? "" : ", ").append(spec.name);
    EXPECT_EQ(cautious.Text(kEnabled, Probe(spec.name)), "0");
    EXPECT_EQ(cautious.Text(kErrors, {{"probe", spec.name}, {"reason", "unavailable"}}), "1");
  }
  EXPECT_EQ(cautious.Text(kEnabled, Probe("monitors")), "1");
  EXPECT_GT(cautious.Number("jvm_memory_committed_bytes", {{"area", "heap"}}), 0);
  EXPECT_FALSE(cautious.Has("jvm_threads_state"));
  EXPECT_FALSE(cautious.Has("jvm_buffer_pool_used_bytes"));

  EXPECT_EQ(jvm.Attach("newest_jdk=17").status, 0);
  const Samples allowed = jvm.ReadAfterPoll();
  for (const jvm::ProbeSpec& spec : jvm::kProbes) {
    if (!spec.UsesInternals() || spec.name == std::string("virtual_threads")) continue;
    EXPECT_EQ(allowed.Text(kEnabled, Probe(spec.name)), "1") << spec.name;
  }
  EXPECT_TRUE(allowed.Has("jvm_threads_state"));
  ExpectRunsOnWithOneLine(jvm, names + " not started: the agent has not been checked on JDK 17");
}

TEST(Degrading, OnAJdkThatIsNotKnownMonitorsStopWhenVirtualThreadsAppear) {
  REQUIRE_JDK(25);
  ObservedJvm jvm({25}, {.options = "probes=none,monitors,newest_jdk=24"});
  jvm.Do("Virtual.idle 1");
  EXPECT_TRUE(Becomes(jvm, kEnabled, {}, 0));
  ExpectRunsOnWithOneLine(jvm, "monitors stopped: its events would keep virtual threads alive");
}

TEST(Degrading, ARuntimeWithoutManagementModulesKeepsTheOtherProbes) {
  ObservedJvm jvm({}, {.flags = {"--limit-modules", "java.base"}});
  jvm.Do("Outage.begin lock platform platform 2");
  EXPECT_TRUE(Reaches(jvm, kHolders, At("library.Journal.rotateInLock"), 0.1));
  const Samples samples = jvm.ReadCopy();
  EXPECT_EQ(samples.Text(kErrors, {{"probe", "beans"}, {"reason", "unavailable"}}), "1");
  EXPECT_EQ(samples.Text(kEnabled, {{"probe", "monitors"}}), "1");
  EXPECT_GT(samples.Number("vmpulse_process_threads"), 0);
  ExpectRunsOnWithOneLine(jvm, "beans, pool_allocation, deadlocks not started");
}

TEST(Degrading, TheDefaultFolderIsUsedIfTheChosenOneCannotBeWritten) {
  const Scratch scratch;
  Jvm jvm({DefaultJava(), AgentFlag("dir=" + scratch.Write("file", "") + "/below")});
  const std::string errors = jvm.Errors();
  const size_t start = errors.find("/dev/shm/vmpulse-");
  ASSERT_NE(start, std::string::npos) << errors;
  const std::string segment = errors.substr(start, errors.size() - start - 1);
  EXPECT_EQ(Samples(RenderFiles({segment})).Text(kErrors, {{"reason", "folder"}}), "1");
  ExpectRunsOnWithOneLine(jvm, "/file/below (Not a directory)");
  std::filesystem::remove(segment);
}

}  // namespace
}  // namespace vmpulse::test
