// Which processes `vmpulse attach` reaches, which it refuses to signal, and what it leaves
// unchanged.
#include <csignal>
#include <filesystem>
#include <future>

#include "agent/integration/fixture.h"
#include "support/containers.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

Result AttachTo(const std::string& pid, const Command& options = {}) {
  return Execute(Vmpulse({"attach", pid}) + options);
}

void ExpectRefusal(const Child& child, const std::string& reason) {
  const Result result = AttachTo(std::to_string(child.pid()));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr(reason));
}

// Checks that the JVM got no SIGQUIT, for which it would print a thread dump before it ends.
void ExpectUndisturbed(Jvm& jvm) {
  jvm.Do("contend");
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Output(), "ready\ndone\n");
}

using Attach = AgentTest;

TEST_P(Attach, AgainSwitchesProbesAndKeepsTheOtherOptions) {
  ObservedJvm& jvm = Start({.options = "gc=off"});
  const auto captures = [&jvm] {
    jvm.Do("Throwing.fresh 10 0");
    return jvm.Read().Text("vmpulse_stack_trace_captures_total", Class("work.Throwing$Fresh"));
  };
  EXPECT_EQ(captures(), "10");
  const Result off = jvm.Attach("exceptions=off,beans=off");
  EXPECT_EQ(off.status, 0) << off.errors;
  EXPECT_THAT(off.output, testing::ContainsRegex("\noff: .*jni_locals, exceptions, .*gc, beans"));
  EXPECT_EQ(captures(), "10");
  EXPECT_EQ(jvm.Read().Text("jvm_threads_current"), "absent");

  EXPECT_EQ(jvm.Attach("exceptions,beans").status, 0);
  EXPECT_EQ(captures(), "20");
  EXPECT_GT(jvm.ReadAfterPoll().Number("jvm_threads_current"), 0);
  EXPECT_EQ(jvm.Read().Text("vmpulse_agent_probe_enabled", {{"probe", "gc"}}), "0");
}

TEST_P(Attach, ReachesAJvmOfAnotherUserInAContainerThatCannotSeeTheAgent) {
  REQUIRE_ROOT();
  const Scratch volume("/dev/shm");
  std::filesystem::permissions(volume.path(), std::filesystem::perms::all);
  // The JDK and the classes are mounted where that user can reach them.
  const std::string mounts =
      "mount -t tmpfs tmpfs /tmp; mkdir /tmp/jdk /tmp/java; mount --bind $(readlink -f " +
      JdkHome(jdk()) +
      ") /tmp/jdk; mount --no-canonicalize --bind /proc/self/fd/9/java /tmp/java; "
      "mount -t tmpfs tmpfs \"$(dirname '" +
      AgentPath() + "')\" || true";
  Jvm jvm(InContainer(mounts) +
          Command{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--pdeathsig=KILL",
                  "/tmp/jdk/bin/java", "-Xbootclasspath/a:/tmp/java", "-XX:+PerfDisableSharedMem"});
  const std::string pid = FirstProcess(jvm);
  for (int i = 0; i < 2; ++i) {
    const Result result = AttachTo(pid, {"dir=" + volume.path()});
    ASSERT_EQ(result.status, 0) << result.errors;
  }
  const std::string maps = Contents("/proc/" + pid + "/maps");
  EXPECT_THAT(maps, HasSubstr("/tmp/.vmpulse-attach-1/libvmpulse_jvm.so (deleted)"));
  EXPECT_THAT(Execute({"ls", "-A", "/proc/" + pid + "/root/tmp"}).output, Not(HasSubstr("attach")));

  // A sidecar that shares nothing but the volume, with a JVM that has no hsperfdata.
  Exporter sidecar(Searching(volume.path(), volume.path()), InContainer("true"));
  const Labels vm = {{"vm", "Subject"}, {"pid", "1"}};
  EXPECT_TRUE(sidecar.EventuallyShows("vmpulse_agent_info", vm, "1"));
  const Samples samples = sidecar.Scrape();
  EXPECT_EQ(samples.Text("vmpulse_vm_up", vm), "1");
  EXPECT_GT(samples.Number("vmpulse_process_anonymous_memory_bytes", vm), 1 << 20);
  EXPECT_GT(samples.Number("jvm_classes_loaded_total", vm), 100);
  EXPECT_NEAR(samples.Number("vmpulse_vm_start_time_seconds", vm),
              static_cast<double>(time(nullptr)), 60);
  ExpectUndisturbed(jvm);
}

TEST_P(Attach, ChangesNeitherTheNameNorTheStartOfAJvmThatASidecarIsServing) {
  REQUIRE_ROOT();
  const Scratch segments;
  const std::string flag = AgentFlag("dir=" + segments.path());
  Jvm jvm(Command{"env", "VMPULSE_NAME=shop", JavaOf(jdk())} +
          (is_attached() ? Command{} : Command{flag}));
  Exporter sidecar(Searching(segments.path(), "/tmp"), InContainer("true"));
  const Samples before = sidecar.Scrape();
  ASSERT_EQ(AttachTo(std::to_string(jvm.pid()), {"dir=" + segments.path()}).status, 0);
  EXPECT_TRUE(sidecar.EventuallyShows("vmpulse_agent_info", jvm.labels(), "1"));

  const Samples after = sidecar.Scrape();
  const Labels vm = {{"vm", is_attached() ? "Subject" : "shop"},
                     {"pid", std::to_string(jvm.pid())}};
  EXPECT_EQ(after.Select("vmpulse_vm_up", jvm.labels()).size(), 1);
  EXPECT_EQ(after.Text("vmpulse_hotspot_info", vm), "1");
  EXPECT_EQ(after.Text("vmpulse_agent_info", vm), "1");
  if (is_attached()) {
    EXPECT_EQ(after.Text("vmpulse_vm_start_time_seconds", vm),
              before.Text("vmpulse_vm_start_time_seconds", vm));
  }
}

FOR_SETUPS(Attach);

using Signals = AgentTest;

TEST_P(Signals, AJvmWithAttachDisabledGetsNoSignal) {
  const Scratch scratch;
  const std::string file =
      "-XX:VMOptionsFile=" + scratch.Write("options", "-XX:+DisableAttachMechanism\n");
  for (const Command& flags :
       {Command{"-XX:+DisableAttachMechanism"},
        Command{"-XX:-UsePerfData", jdk() > 8 ? file : "-XX:+DisableAttachMechanism"}}) {
    Jvm jvm(Command{JavaOf(jdk())} + flags);
    ExpectRefusal(jvm, "runs with -XX:+DisableAttachMechanism");
    ExpectUndisturbed(jvm);
  }
}

TEST_P(Signals, AJvmWithNoHandlerIsReachedThroughItsSocketOrNotAtAll) {
  const Scratch segments;
  Jvm jvm({JavaOf(jdk()), "-Xrs"});
  const std::string socket = jvm.SocketPath();
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(socket); }));
  EXPECT_EQ(AttachTo(std::to_string(jvm.pid()), {"dir=" + segments.path()}).status, 0);
  std::filesystem::remove(socket);
  ExpectRefusal(jvm, "does not handle SIGQUIT");
  ExpectUndisturbed(jvm);
}

TEST_P(Signals, AJvmWhoseSocketWasDeletedIsAskedAgainOnlyIfItIsKnownToOpenAnother) {
  for (const bool has_perfdata : {true, false}) {
    const Scratch segments;
    Jvm jvm({JavaOf(jdk()), has_perfdata ? "-XX:+UsePerfData" : "-XX:-UsePerfData",
             "-XX:+StartAttachListener"});
    const std::string pid = std::to_string(jvm.pid());
    ASSERT_TRUE(Eventually([&] { return std::filesystem::remove(jvm.SocketPath()); }));
    const Result result = AttachTo(pid, {"dir=" + segments.path()});
    EXPECT_EQ(result.status, has_perfdata ? 0 : 1) << result.errors;
    EXPECT_EQ(result.errors.find("has lost its socket in /tmp") == std::string::npos, has_perfdata);
    ExpectUndisturbed(jvm);
  }
}

// JDKs before 28 ignore the option, and keep their socket in /tmp.
TEST_P(Signals, AJvmWithAnotherTemporaryFolderIsAskedWhereItLooks) {
  const Scratch folder;
  const Scratch segments;
  Jvm jvm({JavaOf(jdk()), "-XX:+IgnoreUnrecognizedVMOptions", "-XX:AltTempDir=" + folder.path()});
  const Result result = AttachTo(std::to_string(jvm.pid()), {"dir=" + segments.path()});
  EXPECT_EQ(result.status, 0) << result.errors;
  ExpectUndisturbed(jvm);
}

TEST_P(Signals, AJvmSurvivesAttemptsFromItsFirstMomentAndSeveralAtOnce) {
  for (const char* perf_data : {"-XX:+UsePerfData", "-XX:-UsePerfData"}) {
    const Scratch segments;
    Child jvm(Command{JavaOf(jdk()), perf_data} + SubjectArguments());
    const auto attach_until_it_works = [&] {
      return Eventually([&] {
        return AttachTo(std::to_string(jvm.pid()), {"dir=" + segments.path()}).status == 0;
      });
    };
    auto other = std::async(std::launch::async, attach_until_it_works);
    EXPECT_TRUE(attach_until_it_works());
    EXPECT_TRUE(other.get());
    EXPECT_EQ(jvm.Wait(), 0);
    EXPECT_EQ(jvm.Output(), "ready\n");
    EXPECT_THAT(jvm.Errors(), Not(HasSubstr("vmpulse:")));
    EXPECT_EQ(segments.Files().size(), 1);
  }
}

FOR_SETUPS(Signals, {8, 11, 17, 21, 25}, {true});

TEST(Refusals, AProcessThatIsNoJvmGetsNoSignal) {
  const std::string libjvm = JdkHome(17) + "/lib/server/libjvm.so";
  const Command script = {"sh", "-c", "trap 'echo signalled' QUIT; echo ready; read -r line; true"};
  for (const bool has_libjvm : {false, true}) {
    Child child(Command{"env", "LD_PRELOAD=" + (has_libjvm ? libjvm : "")} + script);
    child.ReadUntil("ready\n");
    ExpectRefusal(child, has_libjvm ? "has not finished starting a JVM" : "is not a JVM");
    EXPECT_EQ(child.Wait(), 0);
    EXPECT_EQ(child.Output(), "ready\n");
    ExpectRefusal(child, "is not running");
  }
}

TEST(Refusals, TheThreadOfAStartedJvmIsKnownByTheNameThatJdk26GivesIt) {
  const std::string script =
      "trap 'echo signalled' QUIT; printf 'Signal ..atcher' >/proc/$$/comm; echo ready; "
      "read -r line; true";
  Child child({"env", "LD_PRELOAD=" + JdkHome(17) + "/lib/server/libjvm.so", "sh", "-c", script});
  child.ReadUntil("ready\n");
  ExpectRefusal(child, "got its options from a native launcher");
  EXPECT_EQ(child.Wait(), 0);
  EXPECT_EQ(child.Output(), "ready\n");
}

TEST(Refusals, EachMistakeIsNamed) {
  Jvm jvm;
  const std::string pid = std::to_string(jvm.pid());
  for (const char* wrong : {"0", "99999999999"}) EXPECT_EQ(AttachTo(wrong).status, 2) << wrong;
  for (const char* wrong : {"abc", "0x10"}) {
    EXPECT_THAT(AttachTo(wrong).errors, HasSubstr("no running VM is named")) << wrong;
  }
  EXPECT_THAT(AttachTo(pid, {"--agent", "/no/such.so"}).errors,
              HasSubstr("cannot read the agent /no/such.so"));
  EXPECT_THAT(AttachTo(pid, {"--agent", BuildPath("lib/libmaker.so")}).errors,
              HasSubstr("is not vmpulse's agent"));
  EXPECT_THAT(AttachTo(pid, {std::string(2000, 'x')}).errors, HasSubstr("too long"));
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + pid + "/task")) {
    if (task.path().filename() == pid) continue;
    EXPECT_THAT(AttachTo(task.path().filename()).errors,
                HasSubstr("is a thread of process " + pid));
    break;
  }
  jvm.Signal(SIGSTOP);
  ASSERT_TRUE(Eventually(
      [&] { return Contents("/proc/" + pid + "/status").find("(stopped)") != std::string::npos; }));
  ExpectRefusal(jvm, "is stopped");
  jvm.Signal(SIGCONT);
  ExpectUndisturbed(jvm);
}

TEST(Refusals, WithoutHsperfdataOptionsThatLeaveADoubtGetNoSignal) {
  const Scratch scratch;
  const std::string deleted = scratch.Write("deleted", "-XX:+DisableAttachMechanism\n");
  for (const auto& [flag, cause] :
       {std::pair<std::string, std::string>(
            "-XX:Flags=" + scratch.Write("flags", "+DisableAttachMechanism\n"),
            "runs with -XX:+DisableAttachMechanism"),
        {"-XX:AltTempDir=" + scratch.path(), "runs with -XX:AltTempDir"},
        {"@" + deleted, "has an option file that cannot be read"}}) {
    Jvm jvm({DefaultJava(), "-XX:-UsePerfData", "-XX:+IgnoreUnrecognizedVMOptions", flag});
    if (flag.starts_with('@')) std::filesystem::remove(deleted);
    ExpectRefusal(jvm, cause);
    ExpectUndisturbed(jvm);
  }
}

TEST(Refusals, AnotherUsersTriggerFileIsNamed) {
  REQUIRE_ROOT();
  const Scratch folder;
  Jvm jvm({"env", "-C", folder.path(), DefaultJava()});
  const std::string name = ".attach_pid" + std::to_string(jvm.pid());
  ASSERT_EQ(chown(folder.Write(name, "").c_str(), 65534, 65534), 0);
  ExpectRefusal(jvm, "has another user's " + name + " in its working folder");
  ExpectUndisturbed(jvm);
}

TEST(Refusals, AReadOnlyTmpIsNamedAlsoIfTheAgentCouldNotBeCopiedEither) {
  REQUIRE_ROOT();
  Jvm jvm(
      InContainer("mount -t tmpfs tmpfs '" + BuildPath("lib") +
                  "'; for f in /tmp /var/tmp /dev/shm; do mount -t tmpfs -o ro tmpfs $f; done") +
      Command{DefaultJava(), "-Xbootclasspath/a:/proc/self/fd/9/java/"});
  EXPECT_THAT(
      AttachTo(FirstProcess(jvm)).errors,
      HasSubstr("cannot write to its /tmp, where its socket must be: Read-only file system"));
  ExpectUndisturbed(jvm);
}

TEST(Refusals, ADeletedJdkIsNamedButItsAgentStillTakesOptions) {
  const Scratch folder;
  const Scratch segments;
  // The launcher follows links to find its JDK, so it and the libraries above libjvm.so are copies.
  OutputOf({"env", "-C", folder.path(), "sh", "-ec",
            R"(cp -rs "$0/." .; for f in bin/java lib/libjli.so lib/server/libjvm.so;
                            do cp --remove-destination "$0/$f" $f; done)",
            JdkHome(17)});
  Jvm plain({folder / "bin/java"});
  Jvm observed({folder / "bin/java", AgentFlag("dir=" + segments.path())});
  std::filesystem::remove(folder / "lib/server/libjvm.so");
  ExpectRefusal(plain, "runs a JDK that has since been deleted or replaced");
  EXPECT_EQ(AttachTo(std::to_string(observed.pid()), {"probes=none"}).status, 0);
  ExpectUndisturbed(plain);
  ExpectUndisturbed(observed);
}

TEST(Refusals, ACapabilityThatHidesAJvmFromItsOwnUserIsNamedAndRootStillAttaches) {
  REQUIRE_ROOT();
  // The files are copied to where that user can reach them.
  const Scratch folder;
  std::filesystem::permissions(folder.path(), std::filesystem::perms::all);
  OutputOf({"cp", BuildPath("bin/vmpulse"), AgentPath(), BuildPath("java/Subject.class"),
            folder.path()});
  const Command as_user = {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
  Jvm jvm(as_user + Command{"--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service",
                            "--pdeathsig=KILL", kSystemJava, "-XX:-UsePerfData",
                            "-Xbootclasspath/a:" + folder.path()});
  const std::string pid = std::to_string(jvm.pid());
  // That user's JVM cannot remove the socket of a killed JVM of root that had the same process id.
  std::filesystem::remove(jvm.SocketPath());
  const Command vmpulse = as_user + Command{folder / "vmpulse"};
  const std::string cause = "has the capability cap_net_bind_service, so /proc hides it";
  EXPECT_THAT(
      Execute(vmpulse + Command{"attach", pid, "--agent", folder / "libvmpulse_jvm.so"}).errors,
      HasSubstr(cause));
  EXPECT_THAT(Execute(vmpulse + Command{"list"}).output, HasSubstr("pid " + pid + ": it " + cause));
  const Result result = AttachTo(pid, {"dir=" + folder.path()});
  EXPECT_EQ(result.status, 0) << result.errors;
  ExpectUndisturbed(jvm);
}

TEST(Refusals, TheJvmsOwnReasonIsPassedOn) {
  REQUIRE_JDK(21);
  Jvm jvm({JavaOf(21), "-XX:-EnableDynamicAgentLoading"});
  ExpectRefusal(jvm, "-XX:+EnableDynamicAgentLoading");
  ExpectUndisturbed(jvm);
}

TEST(Refusals, ChangesThatNeedARestartAreNamed) {
  ObservedJvm jvm({});
  const Result result = jvm.Attach("dir=/tmp/elsewhere,native_memory,jni=off");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.errors,
            "vmpulse: a change of dir needs a restart\n"
            "vmpulse: native_memory not started: it needs a restart, with "
            "-XX:NativeMemoryTracking=summary\n");
  EXPECT_THAT(result.output, HasSubstr("off: virtual_threads, jni, "));
  EXPECT_EQ(jvm.Attach("").status, 0);
}

TEST(List, OffersTheAgentForAJvmWithoutHsperfdataUntilItHasIt) {
  const Scratch segments;
  Jvm jvm({DefaultJava(), "-XX:-UsePerfData"});
  const std::string pid = std::to_string(jvm.pid());
  const auto list = [&] {
    return Execute(Vmpulse({"list"}) + Searching(segments.path(), "/tmp")).output;
  };
  EXPECT_THAT(list(), AllOf(HasSubstr("pid " + pid + ":"), HasSubstr("vmpulse attach")));
  ASSERT_EQ(AttachTo(pid, {"dir=" + segments.path()}).status, 0);
  EXPECT_TRUE(Eventually([&] { return list().find("pid " + pid + ":") == std::string::npos; }));
}

TEST(Installed, TheCommandFindsItsOwnAgentAndNeedsNoJdkOnItsPath) {
  const Scratch prefix;
  const Scratch segments;
  ASSERT_EQ(Execute({"cmake", "--install", BuildPath(""), "--prefix", prefix.path()}).status, 0);
  Jvm jvm;
  const std::string pid = std::to_string(jvm.pid());
  const Result result =
      Execute({"env", "-i", prefix / "bin/vmpulse", "attach", pid, "dir=" + segments.path()});
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_THAT(Contents("/proc/" + pid + "/maps"), HasSubstr(prefix / "lib"));
  ExpectUndisturbed(jvm);
}

TEST(Folders, TheCopyOfTheAgentGoesWhereItFitsAndMayRun) {
  REQUIRE_ROOT();
  for (const std::string tmp : {"noexec", "size=256k"}) {
    Jvm jvm(
        InContainer("mount -t tmpfs -o " + tmp +
                    " tmpfs /tmp; mount -t tmpfs tmpfs /var/tmp; mount -t tmpfs tmpfs /dev/shm; "
                    "mount -t tmpfs tmpfs '" +
                    BuildPath("lib") + "' || true") +
        Command{DefaultJava(), "-Xbootclasspath/a:/proc/self/fd/9/java/"});
    const Result result = AttachTo(FirstProcess(jvm));
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(Contents("/proc/" + FirstProcess(jvm) + "/maps"),
                HasSubstr("/var/tmp/.vmpulse-attach-1/"));
  }
}

TEST(Folders, WithoutAWritableFolderTheAgentIdlesUntilItIsGivenOne) {
  REQUIRE_ROOT();
  const Scratch segments;
  Jvm jvm(InContainer("mount -t tmpfs -o ro tmpfs /dev/shm") +
          Command{DefaultJava(), AgentFlag(""), "-XX:-UsePerfData"});
  EXPECT_EQ(jvm.Errors(),
            "vmpulse: cannot write in /dev/shm (Read-only file system), so the agent is idle. "
            "Give it a folder with dir=\n");
  const Result result = AttachTo(FirstProcess(jvm), {"dir=" + segments.path()});
  ASSERT_EQ(result.status, 0) << result.errors;
  EXPECT_EQ(ReadFolder(segments).Text("vmpulse_agent_errors_total", {{"reason", "folder"}}), "1");
  ExpectUndisturbed(jvm);
}

}  // namespace
}  // namespace vmpulse::test
