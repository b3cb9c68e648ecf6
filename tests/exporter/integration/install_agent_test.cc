#include <fcntl.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "agent/integration/fixture.h"
#include "common/files.h"
#include "support/containers.h"
#include "support/expectations.h"
#include "support/exporter.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

int ModeOf(const std::string& path) {
  return static_cast<int>(std::filesystem::status(path).permissions());
}

TEST(InstallAgent, PrintsAFlagThatAJvmOfAnyUserCanStartWith) {
  const Scratch folder;
  const Result result = Execute(Prepared("umask 077; cd " + folder.path()) +
                                Vmpulse({"install-agent", "./new/deeper/"}));
  const std::string agent = folder / "new/deeper/libvmpulse_jvm.so";
  ASSERT_EQ(result.status, 0) << result.errors;
  EXPECT_EQ(result.output, "-agentpath:" + agent + "\n");
  EXPECT_EQ(ModeOf(folder / "new"), 0755);
  EXPECT_EQ(ModeOf(folder / "new/deeper"), 0755);
  EXPECT_EQ(ModeOf(agent), 0644);
  const Result java = Execute(
      {"env", "VMPULSE_DIR=" + folder.path(), DefaultJava(), "-agentpath:" + agent, "-version"});
  EXPECT_EQ(java.status, 0) << java.output << java.errors;
}

TEST(InstallAgent, TheFlagForAnyFolderWorksInTheVariableAndInAShell) {
  const Scratch folder;
  for (const char* name : {"my apps", "it's \"a, b\" $HOME; \\", "a,b:c%p"}) {
    const std::string flag = OutputOf(Vmpulse({"install-agent", folder / name}));
    for (const int jdk : {8, 25}) {
      REQUIRE_JDK(jdk);
      const Scratch segments;
      const std::string with_option = flag + "=dir=" + segments.path();
      EXPECT_EQ(Jvm({"env", "JAVA_TOOL_OPTIONS=" + with_option, JavaOf(jdk)}).Wait(), 0);
      EXPECT_EQ(Jvm({"sh", "-c", "exec \"$0\" " + with_option + " \"$@\"", JavaOf(jdk)}).Wait(), 0);
      EXPECT_EQ(segments.Files().size(), 2) << flag;
    }
  }
}

TEST(InstallAgent, AFolderInWhichNoCodeMayRunGetsAWarning) {
  REQUIRE_ROOT();
  const Scratch folder;
  const Result result = Execute(InContainer("mount -t tmpfs -o noexec tmpfs " + folder.path()) +
                                Vmpulse({"install-agent", folder.path()}));
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.errors, HasSubstr("is mounted noexec"));
}

TEST(InstallAgent, LeavesTheOldFileWholeForWhoeverHasItOpen) {
  const Scratch folder;
  const std::string agent = folder.Write("libvmpulse_jvm.so", "old");
  const UniqueFd old(open(agent.c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_EQ(Execute(Vmpulse({"install-agent", folder.path()})).status, 0);
  EXPECT_EQ(ReadFrom(old.get(), 10), "old");
  EXPECT_TRUE(Contents(agent) == Contents(BuildPath("lib/libvmpulse_jvm.so")));
  EXPECT_THAT(folder.Files(), testing::ElementsAre(agent));
}

TEST(InstallAgent, AFullDiskLeavesTheOldFileAndNothingElse) {
  REQUIRE_ROOT();
  const Scratch folder;
  const Result result = Execute(
      InContainer("mount -t tmpfs -o size=16k tmpfs " + folder.path() + "; cd " + folder.path()) +
      Command{"sh", "-c", R"(echo old >libvmpulse_jvm.so; "$@"; echo $?; ls -A; cat *)", "sh"} +
      Vmpulse({"install-agent", "."}));
  EXPECT_THAT(result.errors, HasSubstr("libvmpulse_jvm.so: No space left on device"));
  EXPECT_EQ(result.output, "1\nlibvmpulse_jvm.so\nold\n");
}

TEST(InstallAgent, AFolderThatWillNotDoIsNamed) {
  const Scratch folder;
  for (const auto& [path, cause] : {std::pair(folder.Write("file", ""), "cannot create"),
                                    {folder / "a=b", "an = starts the options"},
                                    {folder / "$LIB", "the dynamic linker replaces"},
                                    {folder / "a\nb", "a control character"}}) {
    const Result result = Execute(Vmpulse({"install-agent", path}));
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.output, "");
    EXPECT_THAT(result.errors, AllOf(HasSubstr(path.substr(0, path.find('\n'))), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace vmpulse::test
