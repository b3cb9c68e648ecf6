// The library in hard surroundings: loaded twice, or with a /dev/shm that is full or hostile.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>
#include <vmpulse/vmpulse.hpp>

#include "support/expectations.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

// Gives the calling process a /dev/shm of its own.
void MountPrivateShm(const char* options) {
  ASSERT_EQ(unshare(CLONE_NEWNS), 0);
  ASSERT_EQ(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), 0);
  ASSERT_EQ(mount("tmpfs", "/dev/shm", "tmpfs", 0, options), 0);
}

TEST(StaticCopies, TwoInOneProcessAreOneVmAndUnloadingOneIsSafe) {
  const Scratch folder;
  ForkedVm vm(folder.path(), [] {
    vmpulse_init("host");
    DeclareCounter("loads_total", "Loads.").With().Add(10);
    std::thread([] {
      void* plugin = dlopen(BuildPath("lib/libtest_plugin.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
      ASSERT_NE(plugin, nullptr) << dlerror();
      dlclose(plugin);
    }).join();
    Pause();
  });
  vm.AwaitPause();
  EXPECT_EQ(folder.Files().size(), 2);
  EXPECT_EQ(ReadFolder(folder).Text("loads_total", {{"vm", "host"}}), "11");
  vm.Kill();
  EXPECT_EQ(ReadFolder(folder).Text("vmpulse_vm_clean_exit"), "0");
}

TEST(FullTmpfs, AtTheStartIsAnErrorAndLeavesNoFile) {
  REQUIRE_ROOT();
  ForkedVm("", [] {
    ASSERT_NO_FATAL_FAILURE(MountPrivateShm("size=64k"));
    std::ofstream("/dev/shm/filler") << std::string(64 << 10, 'x');
    EXPECT_EQ(vmpulse_init("vm"), ENOSPC);
    DeclareCounter("c_total", "").With().Add();
    EXPECT_TRUE(std::filesystem::is_empty("/dev/shm/vmpulse-0"));
  }).ExpectSuccess();
}

TEST(FullTmpfs, AfterTheStartLosesLabelsButNoCount) {
  REQUIRE_ROOT();
  ForkedVm("", [] {
    ASSERT_NO_FATAL_FAILURE(MountPrivateShm("size=64k"));
    ASSERT_EQ(vmpulse_init("vm"), 0);
    const auto family = DeclareCounter("c_total", "", "id");
    for (int i = 0; i < 5000; ++i) family.With(std::to_string(i)).Add();
    std::latch all_counted(20);
    std::vector<std::thread> threads(20);
    for (std::thread& thread : threads) {
      thread = std::thread([&] {
        family.With("one more").Add();
        all_counted.arrive_and_wait();
      });
    }
    for (std::thread& thread : threads) thread.join();

    const Samples samples(RenderFiles({vmpulse_segment_path()}));
    EXPECT_EQ(samples.Sum("c_total"), 5020);
    EXPECT_GT(samples.Number("vmpulse_library_overflows_total", {{"reason", "no_space"}}), 0);
    EXPECT_GT(samples.Number("vmpulse_library_shard_shortages_total"), 0);
  }).ExpectSuccess();
}

TEST(DefaultFolder, IsNotUsedIfAnotherUserMadeIt) {
  REQUIRE_ROOT();
  ForkedVm("", [] {
    ASSERT_NO_FATAL_FAILURE(MountPrivateShm(""));
    ASSERT_EQ(mkdir("/dev/shm/vmpulse-0", 0755), 0);
    ASSERT_EQ(chown("/dev/shm/vmpulse-0", 65534, 65534), 0);
    EXPECT_EQ(vmpulse_init("vm"), EACCES);
  }).ExpectSuccess();
}

}  // namespace
}  // namespace vmpulse::test
