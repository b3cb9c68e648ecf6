// `vmpulse run` with real JVMs.
#include <csignal>
#include <filesystem>

#include "agent/integration/fixture.h"
#include "exporter/report/reports.h"

namespace vmpulse::test {
namespace {

constexpr const char* kCollections = "vmpulse_gc_collections_total";

class JvmRuns : public ReportFixture {
 protected:
  // Runs the subject, which collects three times just before it ends.
  Parsed Run(const Command& prefix, const Command& java) {
    result_ = Execute(prefix + Command{"-o", saved_, "--"} + java + SubjectArguments(),
                      "contend\ncollect\ncollect\ncollect\n");
    EXPECT_EQ(result_.status, 0) << result_.errors;
    EXPECT_THAT(result_.output, testing::EndsWith("ready\ndone\ndone\ndone\ndone\n"));
    return Report({saved_, "--detail"});
  }

  // HotSpot's own counter, the agent's, and one that both supply.
  void ExpectFinalCounts(const Parsed& report) {
    EXPECT_THAT(result_.errors, Not(HasSubstr("vmpulse:")));
    EXPECT_EQ(report.Series(kCollections, {{"kind", "major"}})["value"], 3);
    EXPECT_GE(report.Series("vmpulse_gc_pause_duration_seconds")["count"], 3);
    EXPECT_EQ(report.Series("jvm_gc_collection_seconds", {{"gc", "MarkSweepCompact"}})["count"], 3);
    EXPECT_EQ(report.json.at("vms").at(0).at("name"), "Subject");
  }

  const std::string saved_ = files_ / "saved";
  const Command java_ = {DefaultJava(), "-XX:+UseSerialGC"};
  Result result_;
};

class JvmRunsOn : public JvmRuns, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Jdk, JvmRunsOn, testing::Values(8, 11, 17, 21, 25));

TEST_P(JvmRunsOn, TheFinalCountsOfHotSpotAndOfTheAgentAreSavedOnce) {
  REQUIRE_JDK(GetParam());
  const std::string odd = folder_ / "it's \"odd\", 100%% = %p";
  std::filesystem::create_directory(odd);
  ExpectFinalCounts(Run(Command{"env", "VMPULSE_DIR=" + odd} + Vmpulse({"run"}),
                        {JavaOf(GetParam()), "-XX:+UseSerialGC"}));
}

TEST_F(JvmRuns, AJvmThatSharesNoHsperfdataStillGivesItsCounts) {
  ExpectFinalCounts(Run(RunCommand({}), java_ + Command{"-XX:+PerfDisableSharedMem"}));
}

TEST_F(JvmRuns, AJvmThatKeepsNoCountersIsSaidTo) {
  const Parsed report = Run(RunCommand({}), java_ + Command{"-XX:-UsePerfData"});
  EXPECT_EQ(report.Family(kCollections), nullptr);
  EXPECT_THAT(result_.errors, HasSubstr("no hsperfdata"));
}

TEST_F(JvmRuns, TheUsersOptionsStayAndTheirAgentIsNotLoadedTwice) {
  const std::string options = "JAVA_TOOL_OPTIONS=-Xmx64m -XX:+UseSerialGC " + AgentFlag("jni=off");
  const Parsed report = Run(Command{"env", options} + RunCommand({}), {DefaultJava()});
  ExpectFinalCounts(report);
  EXPECT_EQ(report.Series("vmpulse_agent_probe_enabled", {{"probe", "jni"}})["value"], 0);
}

TEST_F(JvmRuns, ARunWithinARunGetsItsOwnCounts) {
  const Parsed report = Run(RunCommand({"-o", files_ / "outer"}) + Vmpulse({"run"}), java_);
  EXPECT_EQ(report.Series(kCollections, {{"kind", "major"}})["value"], 3);
}

TEST_F(JvmRuns, WithoutAnAgentTheJvmStillRuns) {
  const std::string alone = files_ / "bin/vmpulse";
  std::filesystem::create_directory(files_ / "bin");
  std::filesystem::copy_file(Vmpulse({}).front(), alone);
  EXPECT_EQ(Run({alone, "run"}, java_).Series(kCollections, {{"kind", "major"}})["value"], 3);
  EXPECT_THAT(result_.errors, HasSubstr("without the agent"));
}

TEST_F(JvmRuns, AnInstallationInAnyFolderLoadsItsAgentOrSaysWhyNot) {
  const auto install = [this](const std::string& name) {
    for (const char* file : {"bin/vmpulse", "lib/libvmpulse_jvm.so"}) {
      const std::filesystem::path copy = files_ / (name + "/" + file);
      create_directories(copy.parent_path());
      std::filesystem::copy_file(BuildPath(file), copy);
    }
    return Command{files_ / (name + "/bin/vmpulse"), "run"};
  };
  ExpectFinalCounts(Run(install("it's \"a, b\""), java_));
  EXPECT_EQ(Run(install("a=b"), java_).Series(kCollections, {{"kind", "major"}})["value"], 3);
  EXPECT_THAT(result_.errors, HasSubstr("an = starts the options"));
}

TEST_F(JvmRuns, ANamedJvmThatSharesNoHsperfdataCountsOnce) {
  const Parsed report = Run(Command{"env", "VMPULSE_NAME=shop"} + RunCommand({}),
                            java_ + Command{"-XX:+PerfDisableSharedMem"});
  EXPECT_EQ(report.json.at("vms").at(0).at("run_vms"), 1);
  EXPECT_EQ(report.Series(kCollections, {{"kind", "major"}})["value"], 3);
}

TEST_F(JvmRuns, AToolInWhichTheAgentIsIdleGivesHotSpotsCounts) {
  const Result result = Execute(RunCommand({"-o", saved_, DefaultJava(), "-version"}));
  EXPECT_EQ(result.status, 0);
  EXPECT_GT(Report({saved_}).Series("jvm_classes_loaded_total")["value"], 100);
}

TEST_F(JvmRuns, WhatIsNotFinalOfAKilledJvmIsSaid) {
  Child run(RunCommand(Command{"--", "sh", "-c", R"(echo $$; exec "$@")", "sh"} + java_ +
                       SubjectArguments()));
  const std::string pid = run.ReadUntil("\n");
  run.Send("collect");
  run.ReadUntil("done\n");
  kill(std::stoi(pid), SIGKILL);
  EXPECT_EQ(run.Wait(), -SIGKILL);
  EXPECT_THAT(run.Errors(), HasSubstr("as of its last poll"));
  // Any JVM that starts removes the file that this one left.
  EXPECT_THAT(Squeezed(run.Errors()),
              testing::AnyOf(HasSubstr("\n1 100.0% major\n"), HasSubstr("no hsperfdata")));
}

TEST_F(JvmRuns, TheAgentGetsItsOptions) {
  const Parsed report = Run(RunCommand({"--agent-options", "jni=off,interval=7s"}), java_);
  EXPECT_EQ(report.Series("vmpulse_agent_poll_interval_seconds")["value"], 7);
}

TEST_F(JvmRuns, AJvmThatRefusesAgentsRunsWithoutOne) {
  const Command java =
      java_ + Command{"-Xmx64m", "-XX:ArchiveClassesAtExit=" + files_ / "a.jsa", "-version"};
  const Result refused = Execute(RunCommand({"-o", saved_}) + java);
  EXPECT_THAT(refused.errors, HasSubstr("use --no-agent"));
  EXPECT_EQ(Execute(RunCommand({"--no-agent", "-o", saved_}) + java).status, 0);
  EXPECT_GT(Report({saved_}).Series("jvm_classes_loaded_total")["value"], 100);
}

}  // namespace
}  // namespace vmpulse::test
