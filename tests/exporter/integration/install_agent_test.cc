#include <fcntl.h>
#include <gmock/gmock.h>

#include <filesystem>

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
  for (const std::string& path : {folder.Write("file", ""), folder / "a=b"}) {
    const Result result = Execute(Vmpulse({"install-agent", path}));
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.output, "");
    EXPECT_THAT(result.errors, HasSubstr(path));
  }
}

}  // namespace
}  // namespace vmpulse::test
