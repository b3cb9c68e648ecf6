// Which file `vmpulse attach PID mbeans=PATH` means.
#include <gmock/gmock.h>

#include <filesystem>

#include "attach/rule_path.h"
#include "support/containers.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/jvms/jvm.h"

namespace vmpulse::test {
namespace {

TEST(AttachWithRules, OnlyAFileInTheWorkingFolderGetsAFullPathAndItsLinksStay) {
  namespace fs = std::filesystem;
  const Scratch folder;
  fs::create_symlink(folder.Write("off", ""), folder / "r.yml");
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  EXPECT_EQ(attach::RulePath("gc,mbeans = r.yml,dir=r.yml").options(),
            "gc,mbeans=" + folder / "r.yml" + ",dir=r.yml");
  for (const char* options : {"mbeans", "mbeans=off", "mbeans=conf/r.yml", "mbeans=/etc/r.yml"}) {
    EXPECT_EQ(attach::RulePath(options).options(), options);
  }
  fs::current_path(before);
}

TEST(AttachWithRules, AFileOutsideTheJvmsContainerIsRefusedBeforeTheJvmIsTouched) {
  REQUIRE_ROOT();
  const Scratch folder;
  folder.Write("r.yml", "");
  Jvm jvm(InContainer("mount -t tmpfs tmpfs " + folder.path()) +
          Command{DefaultJava(), "-XX:-UsePerfData"});
  const std::string pid = FirstProcess(jvm);
  const Result result =
      Execute(Command{"env", "--chdir", folder.path()} + Vmpulse({"attach", pid, "mbeans=r.yml"}));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::HasSubstr("cannot read " + folder / "r.yml" + ", which is"));
  EXPECT_THAT(Contents("/proc/" + pid + "/maps"), Not(testing::HasSubstr("libvmpulse_jvm")));
}

}  // namespace
}  // namespace vmpulse::test
