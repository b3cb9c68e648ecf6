// `vmpulse run`, as a stand-in for its command and as a collector of counts.
#include <fcntl.h>

#include <csignal>
#include <filesystem>

#include "exporter/report/reports.h"
#include "support/expectations.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

std::string Vm() { return BuildPath("tests/exporter/dormant_vm"); }

// In the script, $0 is the VM.
Command Shell(const std::string& script) { return {"--", "sh", "-c", script, Vm()}; }

class Runs : public ReportFixture {
 protected:
  void TearDown() override { EXPECT_THAT(folder_.Files(), testing::IsEmpty()); }

  Parsed RunToJson(const Command& arguments) {
    const Result result = Execute(RunCommand(Command{"--format", "json"} + arguments));
    EXPECT_EQ(result.status, 0) << result.errors;
    return Parsed(result.errors);
  }
};

TEST_F(Runs, ADormantVmIsWokenAndItsOutputIsLeftAlone) {
  const Result result = Execute(RunCommand(Shell("cat; $0 enter 42 say done")), "input\n");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, "input\ndone\n");
  EXPECT_THAT(Squeezed(result.errors), HasSubstr("\n42 100.0% fast\n"));
}

TEST_F(Runs, TheArgumentsArriveAsTheyWere) {
  const Command command = {"printf", "<%s>", "[a,b]", "", "--", "-o", "--help", "++", "list"};
  for (const Command& start : {Command{}, Command{"--format", "text", "--"}}) {
    const Result result = Execute(RunCommand(start + command));
    EXPECT_EQ(result.output, "<[a,b]><><--><-o><--help><++><list>");
    EXPECT_THAT(result.errors, HasSubstr("Nothing was counted"));
  }
}

TEST_F(Runs, TheCommandInheritsLimitsSignalsAndDescriptorsAndNothingMore) {
  const Command before = {"prlimit", "--nofile=100:200", "env", "--ignore-signal=HUP,CHLD"};
  for (const Command& probe :
       {Command{"grep", "-hE", "^(Sig[BI]|Max open)", "/proc/self/status", "/proc/self/limits"},
        Command{"ls", "/proc/self/fd"}}) {
    const Result result = Execute(before + RunCommand({"-o", files_ / "saved"}) + probe);
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, Execute(before + probe).output);
  }
}

TEST_F(Runs, EveryChildCounts) {
  const Parsed report =
      RunToJson(Shell("for i in $(seq 100); do $0 enter 1 fork 1000 & done; wait"));
  EXPECT_EQ(report.FastEnters()["value"], 100'100);
  EXPECT_EQ(report.json.at("vms").size(), 200);
}

TEST_F(Runs, AVmThatSetsAFamilyOfTheAgentIsNotTakenForAJvm) {
  const Parsed report = RunToJson(Shell(
      "for name in '' shop; do VMPULSE_NAME=$name $0 gauge vmpulse_agent_probe_enabled; done"));
  EXPECT_EQ(report.Series("vmpulse_agent_probe_enabled")["value"], 1);
  EXPECT_EQ(report.Notes(), "[]");
}

TEST_F(Runs, ASavedRunKeepsASumThatOverflowedOutOfRange) {
  const std::string saved = files_ / "saved";
  const Result result =
      Execute(RunCommand(Command{"-o", saved} + Shell("$0 pause 1e308 pause 1e308; $0 pause 1")));
  EXPECT_THAT(result.errors, HasSubstr("out of range"));
  const Samples dumped(Execute(Vmpulse({"dump", saved})).output);
  EXPECT_EQ(dumped.Text("vmpulse_gc_pause_seconds_total"), "absent");
  EXPECT_EQ(dumped.Text("vmpulse_gc_pause_duration_seconds_count"), "absent");
  EXPECT_GT(dumped.Number("vmpulse_vm_dropped_series", {{"reason", "invalid"}}), 1);
}

TEST_F(Runs, NoChildSweepsAwayAnother) {
  HandMadeSegment ancient;  // exited in 1970
  ancient.Set<uint32_t>(20, 1).Family(HandMadeSegment::kCounter, "a_total");
  const std::string file = files_.Write("a", ancient.Series(0, 2).Cells(0, {0, 0, 7}).bytes());
  const Parsed report = RunToJson(Shell("cp " + file + " $VMPULSE_DIR/$$-1.vmpulse; $0 enter 1"));
  EXPECT_EQ(report.Series("a_total")["value"], 7);
}

TEST_F(Runs, TheFilesOfChildrenDoNotPileUp) {
  const Parsed report = RunToJson(
      Shell("$0 enter 1; while [ -n \"$(ls $VMPULSE_DIR)\" ]; do sleep 0.01; done; $0 enter 20"));
  EXPECT_EQ(report.FastEnters()["value"], 21);
}

TEST_F(Runs, AChildThatIsLeftRunningIsSaidToBe) {
  Child run(RunCommand(Command{"--format", "json"} +
                       Shell("exec 3<&0; ($0 enter 5 say ready read 3 &) | head -1")));
  ASSERT_TRUE(Eventually([&] { return run.Errors().ends_with("\n}\n"); }));
  EXPECT_EQ(run.Wait(), 0);
  EXPECT_EQ(Parsed(run.Errors()).FastEnters()["value"], 5);
  EXPECT_THAT(Parsed(run.Errors()).Notes(), HasSubstr("still running"));
}

TEST_F(Runs, AFullFolderIsSaidToBe) {
  REQUIRE_ROOT();
  const Result result =
      Execute(Command{"unshare", "-m", "sh", "-c",
                      R"(mount -t tmpfs -o size=16k none $0 && exec "$@")", folder_.path()} +
              RunCommand(Shell("$0 enter 1 fork 1")));
  EXPECT_THAT(result.errors, HasSubstr("was full"));
}

TEST_F(Runs, TheSavedFileIsASegmentWithTheSum) {
  const std::string saved = files_.Write("saved", std::string(100'000, 'x'));
  const std::string long_name(1024, '\x01');
  const Command command = Shell("$0 enter 9007199254740993 pause 2 throw " + long_name +
                                "; $0 enter 2 pause 0.5 throw 'a\"\n\\'");
  const Result result = Execute(RunCommand(Command{"-o", saved} + command));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "");

  const std::string text = Execute(Vmpulse({"dump", saved})).output;
  ExpectPromtoolAccepts(text);
  const Samples dumped(text);
  EXPECT_EQ(dumped.Text(kEnters, {{"vm", "dormant"}}), "9007199254740995");
  EXPECT_EQ(dumped.Text("vmpulse_gc_pause_duration_seconds_bucket", {{"le", "1.0"}}), "1");
  EXPECT_EQ(dumped.Text("vmpulse_gc_pause_seconds_total"), "2.5");
  EXPECT_EQ(dumped.Text("vmpulse_gc_max_pause_seconds"), "2");
  EXPECT_EQ(dumped.Text("vmpulse_large_pages_enabled"), "0");
  EXPECT_EQ(dumped.Text("vmpulse_gc_last_pause_seconds"), "absent");
  EXPECT_EQ(dumped.Text("vmpulse_vm_clean_exit"), "1");
  EXPECT_EQ(Report({saved, "--detail"}).Family("vmpulse_exceptions_thrown_total"),
            RunToJson(Command{"--detail"} + command).Family("vmpulse_exceptions_thrown_total"));

  Execute(RunCommand({"-o", files_ / "next", Vm(), "enter", "5"}));
  EXPECT_EQ(Report({files_ / "next", "--since", saved}).FastEnters()["change"], -9007199254740990);
  EXPECT_EQ(Report({files_ / "next", saved}).FastEnters()["value"].dump(), "9007199254741000");
}

TEST_F(Runs, TheSavedFileSurvivesACleanerAndTellsOfAKilledChild) {
  const std::string saved = files_ / "saved";
  Execute(RunCommand(Command{"-o", saved} + Shell("rm " + saved + "; $0 enter 1 raise 9; true")));
  EXPECT_THAT(Text({saved}), testing::ContainsRegex("no clean exit.* 1  100.0%"));
}

TEST_F(Runs, TheExitStatusIsPassedOn) {
  EXPECT_EQ(Execute(RunCommand(Shell("$0 enter 1; exit 37"))).status, 37);
  EXPECT_EQ(Execute(RunCommand({files_ / "missing"})).status, 127);
  const std::string script = files_.Write("script", "exit 5\n");
  const Result refused = Execute(RunCommand({script}));
  EXPECT_EQ(refused.status, 126);
  EXPECT_THAT(refused.errors, HasSubstr("Permission denied"));
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  EXPECT_EQ(Execute(RunCommand({script})).status, 5);
}

TEST_F(Runs, ADeathBySignalIsReportedAndThenShared) {
  for (const int signal : {SIGKILL, SIGINT, SIGPIPE}) {
    const Result result =
        Execute(RunCommand({Vm(), "enter", "8", "raise", std::to_string(signal)}));
    EXPECT_EQ(result.status, -signal);
    EXPECT_THAT(result.errors, testing::ContainsRegex("no clean exit.* 8  100.0%"));
  }
}

TEST_F(Runs, SignalsAreForwarded) {
  for (const int signal : {SIGTERM, SIGHUP, SIGINT, SIGUSR1}) {
    Child run(RunCommand({Vm(), "enter", "8", "say", "ready", "read", "0"}));
    run.ReadUntil("ready");
    run.Signal(signal);
    run.AwaitError("no clean exit");
    EXPECT_EQ(run.Wait(), -signal);
  }
}

TEST_F(Runs, CtrlCReachesTheCommandOnce) {
  // It leaves the foreground group, so any SIGINT that it gets was forwarded.
  const char* script = R"(
import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
os.setpgid(0, 0)
print("ready", flush=True)
print(signal.Signals(signal.sigwait([signal.SIGINT, signal.SIGTERM])).name))";
  const UniqueFd terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(unlockpt(terminal.get()), 0);
  Child run(Command{"sh", "-c", R"(exec setsid --ctty "$@" <$0)", ptsname(terminal.get())} +
            RunCommand({"/usr/bin/python3", "-c", script}));
  run.ReadUntil("ready\n");
  std::array<char, 2> echo{};
  ASSERT_EQ(write(terminal.get(), "\x03", 1), 1);
  ASSERT_GT(read(terminal.get(), echo.data(), echo.size()), 0);
  run.Signal(SIGTERM);
  EXPECT_EQ(run.ReadUntil("\n"), "SIGTERM");
  EXPECT_EQ(run.Wait(), 0);
}

TEST_F(Runs, AnOutputThatCannotBeWrittenIsAFailure) {
  const Result early = Execute(RunCommand({"-o", files_ / "no/file", "echo", "ran"}));
  EXPECT_EQ(early.status, 125);
  EXPECT_EQ(early.output, "");
  EXPECT_THAT(early.errors, HasSubstr("cannot write " + files_ / "no/file"));
  EXPECT_EQ(Execute(RunCommand({"-o", "/dev/full", Vm()})).status, 125);
  EXPECT_EQ(Execute(RunCommand(Command{"-o", "/dev/full"} + Shell("$0; false"))).status, 1);
}

TEST_F(Runs, ACommandThatCannotRunLeavesTheOutputAsItWas) {
  const std::string old = files_.Write("old", "kept");
  for (const std::string& file : {old, files_ / "new"}) {
    EXPECT_EQ(Execute(RunCommand({"-o", file, files_ / "missing"})).status, 127);
  }
  EXPECT_THAT(files_.Files(), testing::ElementsAre(old));
  EXPECT_EQ(Contents(old), "kept");
}

TEST_F(Runs, MistakesInTheArgumentsRunNothing) {
  for (const Command& arguments :
       {Command{}, Command{"--"}, Command{"-o"}, Command{"-o", "-", "echo"}, Command{"-x", "echo"},
        Command{"-o", "--", "echo"}, Command{"-o", files_ / "a", "--detail", "echo"},
        Command{"--no-agent", "--agent-options", "gc", "echo"}}) {
    const Result result = Execute(RunCommand(arguments));
    EXPECT_EQ(result.status, 2) << result.errors;
    EXPECT_EQ(result.output, "");
  }
}

TEST_F(Runs, JsonWithAnOutputPointsToReport) {
  const Result result = Execute(RunCommand({"-o", files_ / "a", "--format", "json", "true"}));
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("`vmpulse report FILE` with --format json"));
}

TEST_F(Runs, TheSavedFileKeepsItsNotesItsNumberOfVmsAndWhatHasNoAverage) {
  const std::string saved = files_ / "saved";
  const std::string whole = files_ / "whole";
  Execute(RunCommand(Command{"-o", saved} +
                     Shell("$0 pause 2 pauses 1; $0 pauses 9; echo x >$VMPULSE_DIR/0-1.vmpulse")));
  Execute(RunCommand({"-o", whole, Vm(), "pause", "2", "pauses", "1"}));
  const auto average = [this](const Command& files) {
    return Report(files).Series("vmpulse_gc_pause_seconds_total", {{"kind", "minor"}})["average"];
  };
  EXPECT_EQ(average({whole}), 2);
  EXPECT_EQ(average({saved}), nullptr);
  EXPECT_EQ(Report({saved}).json["vms"][0]["run_vms"], 2);
  EXPECT_THAT(Text({saved, whole}), testing::StartsWith("The sum of 3 VMs:"));
  EXPECT_THAT(Text({saved}), testing::AllOf(HasSubstr("a run of 2 VMs"), HasSubstr("is left out"),
                                            Not(HasSubstr("vmpulse_run_"))));
  EXPECT_THAT(Report({whole, "--since", saved}).Notes(),
              HasSubstr("Before: In the run of dormant"));
  ExpectPromtoolAccepts(Execute(Vmpulse({"dump", saved})).output);
}

TEST_F(Runs, ARunThatCountsNothingLeavesTheOutputAsItWas) {
  const std::string old = files_.Write("old", "kept");
  for (const std::string& file : {old, files_ / "new"}) {
    EXPECT_THAT(Execute(RunCommand({"-o", file, "true"})).errors, HasSubstr("left as it was"));
  }
  EXPECT_THAT(files_.Files(), testing::ElementsAre(old));
  EXPECT_EQ(Contents(old), "kept");
}

TEST_F(Runs, AnOutputThatTheShellAppendsToIsNotTruncated) {
  for (const char* path : {"/dev/stdout", "/dev/fd/3"}) {
    const std::string log = files_.Write("log", "kept\n");
    Execute(Command{"sh", "-c", R"("$@" >>$0 3>>$0)", log} +
            RunCommand({"-o", path, Vm(), "say", "ran"}));
    EXPECT_THAT(Contents(log), testing::StartsWith("kept\nran\n"));
    EXPECT_THAT(Contents(log), HasSubstr("vmpulse_run_vms"));
  }
}

}  // namespace
}  // namespace vmpulse::test
