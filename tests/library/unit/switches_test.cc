// Dormant VMs, the budget that a VM sets, and the segment in memory.
#include <gmock/gmock.h>

#include <cstring>
#include <vmpulse/vmpulse.hpp>

#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

// Whether `init` makes a file with VMPULSE_ENABLE set so, or unset.
bool MakesFile(int (*init)(const char*), const char* setting) {
  const Scratch parent("/dev/shm");
  ForkedVm(parent / "segments", [&] {
    if (setting != nullptr) setenv("VMPULSE_ENABLE", setting, 1);
    const int error = init("vm");
    EXPECT_EQ(error, vmpulse_segment_path() != nullptr ? 0 : ECANCELED);
    DeclareCounter("c_total", "").With().Add();
    EXPECT_EQ(Child([] { return vmpulse_after_fork(); }).Wait(), error);
  }).ExpectSuccess();
  return !parent.Files().empty();
}

TEST(LibrarySwitches, TheEnvironmentOverridesTheInitFunctionsDefault) {
  for (const char* nothing : {static_cast<const char*>(nullptr), ""}) {
    EXPECT_TRUE(MakesFile(vmpulse_init, nothing));
    EXPECT_FALSE(MakesFile(vmpulse_init_if_enabled, nothing));
  }
  for (const char* yes : {"1", "true", "YES", "on"}) {
    EXPECT_TRUE(MakesFile(vmpulse_init_if_enabled, yes)) << yes;
  }
  for (const char* no : {"0", "false", "No", "OFF"}) {
    EXPECT_FALSE(MakesFile(vmpulse_init, no)) << no;
    EXPECT_FALSE(MakesFile(vmpulse_init_if_enabled, no)) << no;
  }
}

TEST(LibrarySwitches, ADormantVmCanCallInitLaterAndKeepsItsCounts) {
  const Samples samples = RunVm([] {
    EXPECT_EQ(vmpulse_init_if_enabled("vm"), ECANCELED);
    DeclareCounter("c_total", "").With().Add(3);
    EXPECT_EQ(vmpulse_init("vm"), 0);
  });
  EXPECT_EQ(samples.Text("c_total", {{"vm", "vm"}}), "3");
}

TEST(LibrarySwitches, TheEnvironmentsBudgetOverridesTheVms) {
  const auto series_kept = [](const char* setting) {
    return RunVm([&] {
             setenv("VMPULSE_MAX_BYTES", setting, 1);
             EXPECT_EQ(vmpulse_set_max_bytes(64 << 10), 0);
             vmpulse_init("vm");
             EXPECT_EQ(vmpulse_set_max_bytes(1 << 20), EBUSY);
             const auto family = DeclareCounter("c_total", "", "n");
             for (int n = 0; n < 3000; ++n) family.With(std::to_string(n)).Add();
           })
        .Select("c_total")
        .size();
  };
  EXPECT_LT(series_kept(""), 3000);
  EXPECT_EQ(series_kept("1M"), 3000);
}

TEST(LibrarySwitches, TheMemoryIsAWholeSegmentWithOrWithoutAFile) {
  RunVm([] {
    const auto read = [] {
      const auto* memory = static_cast<const char*>(vmpulse_segment_memory());
      uint64_t used = 0;
      memcpy(&used, memory + 24, sizeof used);
      return ReadBytes({memory, used});
    };
    vmpulse_init_if_enabled("dormant");
    const void* memory = vmpulse_segment_memory();
    DeclareCounter("c_total", "").With().Add(3);
    EXPECT_EQ(read().Text("c_total", {{"vm", "dormant"}}), "3");
    vmpulse_init("awake");
    EXPECT_EQ(read().Text("c_total", {{"vm", "awake"}}), "3");
    EXPECT_EQ(vmpulse_segment_memory(), memory);
  });
}

}  // namespace
}  // namespace vmpulse::test
