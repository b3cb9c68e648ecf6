// A live VM's segment is deleted, and the VM may move to a copy of it under the same name.
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "common/text.h"
#include "exporter/faults/fixture.h"

namespace vmpulse::test {
namespace {

class DeletedSegment : public BesideGoodVms {
 protected:
  // Publishes a segment of the process `writer_`, in place of the last one, and returns its lock.
  UniqueFd Publish(uint64_t count, bool has_exited = false) {
    const std::string proc = fmt::format("/proc/{}/", writer_.pid());
    struct stat pid_namespace{};
    stat((proc + "ns/pid").c_str(), &pid_namespace);
    HandMadeSegment segment("moving", static_cast<uint32_t>(writer_.pid()));
    segment.Set<uint32_t>(20, has_exited)
        .Set<uint64_t>(56, pid_namespace.st_ino)
        .Set(64, *ParseNumber<uint64_t>(Split(Contents(proc + "stat"), " ").at(21)))
        .Family(HandMadeSegment::kCounter, "moves_total")
        .Series(0, 0)
        .Cells(0, {count});
    const std::string hidden = segments_.Write(".moving", segment.bytes());
    UniqueFd lock = HoldAsWriter(hidden);
    std::filesystem::rename(hidden, segments_ / "moving");
    return lock;
  }

  static void ExpectOneVm(Exporter& exporter, const char* count, const char* clean_exit) {
    const Samples samples = exporter.Scrape();
    const Labels vm = {{"vm", "moving"}};
    EXPECT_EQ(samples.Text("moves_total"), count);
    EXPECT_EQ(samples.Text("vmpulse_vm_up", vm), std::string(clean_exit) == "absent" ? "1" : "0");
    EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit", vm), clean_exit);
    EXPECT_EQ(samples.Text("vmpulse_vm_predecessor_clean_exit", vm), "absent");
    EXPECT_TRUE(samples.Has("vmpulse_process_cpu_seconds_total", vm));
  }

  Child writer_{Command{"cat"}};
};

TEST_F(DeletedSegment, AVmThatMovesToNewFilesStaysOneVmToItsEnd) {
  UniqueFd lock = Publish(1);
  Exporter exporter(Flags());
  std::filesystem::remove(segments_ / "moving");
  ExpectOneVm(exporter, "1", "absent");

  // In the middle of a move, the VM holds both files.
  UniqueFd next = Publish(1);
  ExpectOneVm(exporter, "1", "absent");
  lock = std::move(next);
  ExpectOneVm(exporter, "1", "absent");

  lock = Publish(3);
  ExpectOneVm(exporter, "3", "absent");
  const uint32_t exited = 1;
  ASSERT_EQ(pwrite(lock.get(), &exited, sizeof exited, 20), sizeof exited);
  lock = {};
  for (int i = 0; i < 2; ++i) ExpectOneVm(exporter, "3", "1");
}

TEST_F(DeletedSegment, AVmThatMovesAndExitsBetweenTwoScrapesHasItsFinalValues) {
  UniqueFd lock = Publish(1);
  Exporter exporter(Flags());
  ExpectOneVm(exporter, "1", "absent");
  Publish(2, true);
  lock = {};
  for (int i = 0; i < 2; ++i) ExpectOneVm(exporter, "2", "1");
}

TEST_F(DeletedSegment, ABackupOfALiveSegmentDoesNotTakeOverWhenTheVmDies) {
  UniqueFd lock = Publish(1);
  for (const char* name : {"a-backup", "z-backup"}) {
    std::filesystem::copy_file(segments_ / "moving", segments_ / name);
  }
  lock = Publish(2);
  Exporter exporter(Flags());
  lock = {};
  ExpectOneVm(exporter, "2", "0");
}

TEST_F(DeletedSegment, ListGivesTheCauseForAVmThatDoesNotCreateItAgain) {
  ForkedVm vm(segments_.path(), [] { CountAndPause("deleted"); });
  const std::string path = vm.ReadUntil("\npaused\n");
  const std::string line = fmt::format("  pid {}: {} was deleted", vm.pid(), path);
  EXPECT_EQ(Occurrences(OutputOf(Vmpulse({"list"}) + Flags()), line), 0);
  std::filesystem::remove(path);
  EXPECT_EQ(Occurrences(OutputOf(Vmpulse({"list"}) + Flags()), line), 1);
}

}  // namespace
}  // namespace vmpulse::test
