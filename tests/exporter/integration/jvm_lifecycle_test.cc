// A stock JVM as it starts, stops, dies and keeps secrets.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/jvms/jvm.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class JvmLifecycle : public testing::Test {
 protected:
  [[nodiscard]] Command Flags() const { return Searching(segments_.path(), "/tmp"); }
  [[nodiscard]] std::string List() const { return Execute(Vmpulse({"list"}) + Flags()).output; }

  Scratch segments_;
  Exporter exporter_{Flags()};
};

TEST_F(JvmLifecycle, AStoppedJvmIsStillScraped) {
  Jvm jvm;
  jvm.Do("collect");
  jvm.Signal(SIGSTOP);
  const std::string status = "/proc/" + std::to_string(jvm.pid()) + "/status";
  ASSERT_TRUE(Eventually([&] { return Contents(status).find("(stopped)") != std::string::npos; }));

  const Samples samples = exporter_.Scrape();
  EXPECT_EQ(samples.Text("vmpulse_vm_up", jvm.labels()), "1");
  EXPECT_GE(samples.Sum("vmpulse_gc_collections_total", jvm.labels()), 1);
  EXPECT_GT(samples.Number("vmpulse_process_cpu_seconds_total", jvm.labels()), 0);
}

TEST_F(JvmLifecycle, ProcessFiguresAgreeWithProc) {
  Jvm jvm;
  jvm.Signal(SIGSTOP);
  const std::string proc = "/proc/" + std::to_string(jvm.pid());
  const auto kilobytes = [&](const std::string& key) {
    const std::string status = Contents(proc + "/status");
    return std::stod(status.substr(status.find(key) + key.size())) * 1024;
  };
  const auto entries = [&](const std::string& folder) {
    return static_cast<double>(
        std::distance(std::filesystem::directory_iterator(proc + folder), {}));
  };
  ASSERT_TRUE(Eventually(
      [&] { return Contents(proc + "/status").find("(stopped)") != std::string::npos; }));
  const Samples samples = exporter_.Scrape();
  const auto value = [&](const std::string& name) {
    return samples.Number("vmpulse_process_" + name, jvm.labels());
  };
  EXPECT_NEAR(value("resident_memory_bytes"), kilobytes("VmRSS:"), 2 << 20);
  EXPECT_NEAR(value("anonymous_memory_bytes"), kilobytes("RssAnon:"), 2 << 20);
  EXPECT_EQ(value("virtual_memory_bytes"), kilobytes("VmSize:"));
  EXPECT_EQ(value("threads"), entries("/task"));
  EXPECT_EQ(value("open_fds"), entries("/fd"));
  EXPECT_GT(value("max_fds"), value("open_fds"));
}

TEST_F(JvmLifecycle, AnExitedJvmsFinalValuesAreServedAlthoughItsFileIsGone) {
  Jvm jvm({DefaultJava(), "-XX:+UseSerialGC"});
  ASSERT_EQ(exporter_.Scrape().Text("vmpulse_vm_up", jvm.labels()), "1");
  jvm.Do("collect");
  jvm.Do("collect");
  ASSERT_EQ(jvm.Wait(), 0);
  ASSERT_FALSE(std::filesystem::exists(jvm.PerfDataPath()));

  const Samples samples = exporter_.Scrape();
  EXPECT_EQ(samples.Text("vmpulse_vm_up", jvm.labels()), "0");
  EXPECT_EQ(samples.Sum("vmpulse_gc_collections_total", jvm.labels()), 2);
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit", jvm.labels()), "absent");
}

// This is why the exit above is not called clean.
TEST_F(JvmLifecycle, AJvmThatCrashesRemovesItsFileToo) {
  Jvm jvm(
      {DefaultJava(), "-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=" + (segments_ / ".hs_err")});
  ASSERT_EQ(exporter_.Scrape().Text("vmpulse_vm_up", jvm.labels()), "1");
  jvm.Signal(SIGSEGV);
  ASSERT_TRUE(exporter_.EventuallyShows("vmpulse_vm_up", jvm.labels(), "0"));
  EXPECT_FALSE(std::filesystem::exists(jvm.PerfDataPath()));
  EXPECT_EQ(exporter_.Scrape().Text("vmpulse_vm_clean_exit", jvm.labels()), "absent");
}

TEST_F(JvmLifecycle, AJarOrTheEnvironmentNamesIt) {
  const Scratch folder;
  const std::string jar = folder / "my shop.jar";
  const std::string jar_tool = std::filesystem::canonical(DefaultJava()).replace_filename("jar");
  ASSERT_EQ(
      Execute({jar_tool, "cfe", jar, "Subject", "-C", BuildPath("java"), "Subject.class"}).status,
      0);
  const Jvm from_jar({DefaultJava(), "-jar", jar});
  const Jvm named({"env", "VMPULSE_NAME=checkout", DefaultJava()});
  const Samples samples = exporter_.Scrape();
  EXPECT_EQ(samples.Select("vmpulse_vm_up", from_jar.labels()).at(0).labels.at("vm"), "my shop");
  EXPECT_EQ(samples.Select("vmpulse_vm_up", named.labels()).at(0).labels.at("vm"), "checkout");
}

TEST_F(JvmLifecycle, ALibraryThatCountsInsideItJoinsItAndDoesNotRenameIt) {
  Jvm jvm({"env", "VMPULSE_DIR=" + segments_.path(), DefaultJava()});
  jvm.Do("load " + BuildPath("lib/libtest_plugin.so"));
  const Samples samples = exporter_.Scrape();
  EXPECT_EQ(samples.Text("loads_total", {{"vm", "Subject"}}), "1");
  EXPECT_EQ(samples.Text("vmpulse_vm_up", jvm.labels()), "1");

  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(exporter_.Scrape().Text("vmpulse_vm_clean_exit", jvm.labels()), "1");
}

TEST_F(JvmLifecycle, ListExplainsAJvmWhoseOptionsHideIt) {
  const Jvm unshared({DefaultJava(), "-XX:+PerfDisableSharedMem"});
  const Jvm off({"env", "JAVA_TOOL_OPTIONS=-XX:-UsePerfData", DefaultJava()});
  const Jvm cleaned;
  const Jvm visible;
  std::filesystem::remove(cleaned.PerfDataPath());
  const std::string list = List();
  const auto line = [](const Jvm& jvm) { return "pid " + std::to_string(jvm.pid()) + ": "; };
  EXPECT_THAT(list, HasSubstr(line(unshared) + "it runs with -XX:+PerfDisableSharedMem"));
  EXPECT_THAT(list, HasSubstr(line(off) + "it runs with -XX:-UsePerfData"));
  EXPECT_THAT(list, HasSubstr(line(cleaned) + "its hsperfdata file was deleted"));
  EXPECT_THAT(list, Not(HasSubstr(line(visible))));
  EXPECT_THAT(list,
              testing::ContainsRegex("Subject +" + std::to_string(visible.pid()) + " +- +up "));
}

class JvmSecrets : public testing::TestWithParam<int> {};

TEST_P(JvmSecrets, APasswordInOptionsArgumentsOrEnvironmentAppearsNowhere) {
  const std::string java = JdkHome(GetParam()) + "/bin/java";
  REQUIRE(access(java.c_str(), X_OK) == 0, "JDK " + std::to_string(GetParam()));
  const std::string secret = "hunter2";
  Command command = {"env", "DB_PASSWORD=" + secret, java};
  for (const std::string property :
       {"db.password", "java.vm.name", "java.vm.vendor", "java.vm.version"}) {
    command.push_back(std::string("-D").append(property).append("=").append(secret));
  }
  const Jvm seen(command, {"--password", secret, "/" + secret + ".jar"});
  const Jvm unseen(command + Command{"-XX:-UsePerfData"}, {secret});
  ASSERT_THAT(Contents(seen.PerfDataPath()), HasSubstr(secret));

  const Scratch segments;
  const Command flags = Searching(segments.path(), "/tmp");
  Exporter exporter(flags + Command{"--log.level", "debug"});
  const std::string pid = std::to_string(seen.pid());
  for (const std::string& text : {exporter.Get("/metrics").body, exporter.Get("/").body,
                                  exporter.Errors(), Execute(Vmpulse({"list"}) + flags).output,
                                  Execute(Vmpulse({"dump", seen.PerfDataPath()})).output}) {
    EXPECT_THAT(text, testing::AllOf(HasSubstr(pid), Not(HasSubstr(secret))));
  }
}

INSTANTIATE_TEST_SUITE_P(, JvmSecrets, testing::Values(8, 11, 17, 21, 25));

}  // namespace
}  // namespace vmpulse::test
