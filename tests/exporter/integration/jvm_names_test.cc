// JVMs that have no main class of their own: source files, and programs that embed a JVM.
#include <gmock/gmock.h>

#include <filesystem>

#include "agent/integration/fixture.h"
#include "support/containers.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

class JvmNames : public testing::Test {
 protected:
  static Command NativeLauncher(const Command& options = {}) {
    return Command{BuildPath("tests/exporter/native_launcher"),
                   JdkHome(17) + "/lib/server/libjvm.so"} +
           options;
  }

  static std::string NameIn(const Samples& samples, const Child& jvm) {
    const auto up = samples.Select("vmpulse_vm_up", {{"pid", std::to_string(jvm.pid())}});
    return up.size() == 1 ? up.front().labels.at("vm") : std::to_string(up.size()) + " VMs";
  }

  [[nodiscard]] Result AttachTo(const Child& jvm) const {
    return Execute(Vmpulse({"attach", std::to_string(jvm.pid()), "dir=" + segments_.path()}));
  }

  // The exporter's name for the JVM, then that in the attached agent's segment, then that of both.
  void ExpectNamed(const Command& command, const std::string& name) {
    Child jvm(command);
    jvm.ReadUntil("ready\n");
    EXPECT_EQ(NameIn(exporter_.Scrape(), jvm), name);
    const Result attached = AttachTo(jvm);
    ASSERT_EQ(attached.status, 0) << attached.errors;
    EXPECT_EQ(NameIn(ReadFolder(segments_), jvm), name);
    EXPECT_EQ(NameIn(exporter_.Scrape(), jvm), name);
    EXPECT_EQ(jvm.Wait(), 0);
  }

  Scratch segments_;
  Exporter exporter_{Searching(segments_.path(), "/tmp")};
};

class SourceFileNames : public JvmNames, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Jdk, SourceFileNames, testing::Values(11, 25));

TEST_P(SourceFileNames, TheFileNamesItAndNoArgumentDoes) {
  REQUIRE_JDK(GetParam());
  const Scratch folder;
  const std::string source =
      R"(class Billing { public static void main(String[] a) throws Exception {
      System.out.println("ready"); System.in.read(); } })";
  const Command java = QuickJava(GetParam());
  ExpectNamed(java + Command{folder.Write("my apps/Billing.java", source), "secret.java"},
              "Billing");
  ExpectNamed(java + Command{"--source", "11", folder.Write("invoice", source), "secret.java"},
              "invoice");
}

TEST_F(JvmNames, ANativeLauncherGivesItsOwnName) {
  ExpectNamed(NativeLauncher(), "native_launcher");
}

TEST_F(JvmNames, ASidecarLearnsALaunchersNameFromTheAgentButAttachingRenamesNothing) {
  REQUIRE_ROOT();
  Child loaded(NativeLauncher({AgentFlag("dir=" + segments_.path())}));
  Child attached(NativeLauncher());
  for (Child* jvm : {&loaded, &attached}) jvm->ReadUntil("ready\n");
  Exporter sidecar(Searching(segments_.path(), "/tmp"), InContainer("true"));
  EXPECT_TRUE(Eventually([&] { return NameIn(sidecar.Scrape(), loaded) == "native_launcher"; }));
  EXPECT_EQ(NameIn(sidecar.Scrape(), attached), "java");
  ASSERT_EQ(AttachTo(attached).status, 0);
  EXPECT_EQ(NameIn(sidecar.Scrape(), attached), "java");
  for (Child* jvm : {&loaded, &attached}) EXPECT_EQ(jvm->Wait(), 0);
}

TEST_F(JvmNames, ANativeLauncherWhoseOptionsCannotBeKnownGetsNoSignal) {
  Child jvm(NativeLauncher({"-XX:-UsePerfData"}));
  jvm.ReadUntil("ready\n");
  EXPECT_THAT(AttachTo(jvm).errors, HasSubstr("got its options from a native launcher"));
  ASSERT_EQ(Execute({JdkHome(17) + "/bin/jcmd", std::to_string(jvm.pid()), "VM.version"}).status,
            0);
  EXPECT_EQ(AttachTo(jvm).status, 0) << "the message's remedy works";
  EXPECT_EQ(jvm.Wait(), 0);
  EXPECT_EQ(jvm.Output(), "ready\n");
}

}  // namespace
}  // namespace vmpulse::test
