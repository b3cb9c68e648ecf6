// Discovery from scrape to scrape: files that come, go and go bad.
#include "scrape/scraper.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>
#include <thread>
#include <vmpulse/vmpulse.hpp>

#include "base/log.h"
#include "support/segments/forked_vm.h"
#include "support/segments/hand_made_segment.h"
#include "writer/identity.h"

namespace vmpulse::test {
namespace {

namespace fs = std::filesystem;

class Discovery : public testing::Test {
 protected:
  Discovery() {
    settings_.paths = {std::vector{segments_.path()}, std::vector{tmp_.path()}, false};
    scraper_.Reload(settings_);
    ConfigureLog(LogLevel::kError, LogFormat::kText);
  }

  Samples Scrape() {
    Buffer text;
    scraper_.Scrape({}, text);
    return Samples(std::string(text.view()));
  }

  static void CountOnEachPause() {
    vmpulse_init("vm");
    const Counter counter = DeclareCounter("c_total", "").With();
    for (int i = 0; i < 2; ++i) {
      counter.Add();
      Pause();
    }
  }

  static std::string Jvm(const std::string& name) { return Contents(Fixture(name + ".perfdata")); }

  Scratch segments_{"/dev/shm"};
  Scratch tmp_{"/dev/shm"};
  config::Settings settings_;
  Scraper scraper_{{}};
};

TEST_F(Discovery, AVmIsServedFromItsStartUntilTheEndOfItsGrace) {
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "absent");
  ForkedVm vm(segments_.path(), CountOnEachPause);
  vm.AwaitPause();
  const Samples alive = Scrape();
  EXPECT_EQ(alive.Text("c_total"), "1");
  EXPECT_EQ(alive.Text("vmpulse_vm_up"), "1");
  EXPECT_GT(alive.Number("vmpulse_process_resident_memory_bytes"), 0);

  vm.ExpectSuccess();
  EXPECT_EQ(Scrape().Text("c_total"), "2");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "0");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_clean_exit"), "1");

  settings_.vms.grace_period = std::chrono::milliseconds(20);
  scraper_.Reload(settings_);
  EXPECT_TRUE(Eventually([&] { return !Scrape().Has("c_total"); }));

  settings_.vms.grace_period = std::chrono::hours(1);
  scraper_.Reload(settings_);
  fs::permissions(segments_.Files().at(0), fs::perms::owner_all);
  EXPECT_FALSE(Scrape().Has("c_total")) << "a file that stays is not found anew";
}

TEST_F(Discovery, AVmWhoseFileIsRemovedIsStillServed) {
  ForkedVm vm(segments_.path(), CountOnEachPause);
  vm.AwaitPause();
  EXPECT_EQ(Scrape().Text("c_total"), "1");
  fs::remove(segments_.Files().at(0));
  settings_.paths.segments->push_back(tmp_.path());
  scraper_.Reload(settings_);
  vm.Resume();
  vm.AwaitPause();
  EXPECT_EQ(Scrape().Text("c_total"), "2");
  vm.Kill();
  EXPECT_EQ(Scrape().Text("vmpulse_vm_clean_exit"), "0");
}

TEST_F(Discovery, AVmThatExitedLongAgoIsNotServed) {
  const std::string path = segments_.Write(
      "a",
      HandMadeSegment().Set<uint32_t>(20, 1).Set(48, segment::NowNs() - 600'000'000'000).bytes());
  fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::minutes(11));
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "absent");
}

TEST_F(Discovery, CopiesLinksAndRepeatedFoldersCountOnce) {
  ForkedVm vm(segments_.path(), CountOnEachPause);
  vm.AwaitPause();
  const std::string path = segments_.Files().at(0);
  fs::copy_file(path, segments_ / "0-copy");
  fs::create_hard_link(path, segments_ / "link");
  settings_.paths.segments = {segments_.path(), segments_.path() + "/."};
  scraper_.Reload(settings_);
  vm.Resume();
  vm.AwaitPause();
  EXPECT_EQ(Scrape().Text("c_total"), "2");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "1");
}

TEST_F(Discovery, AFolderThatAReloadTakesAwayIsForgotten) {
  ForkedVm vm(segments_.path(), CountOnEachPause);
  vm.AwaitPause();
  for (const bool searched : {true, false, true}) {
    settings_.paths.segments = std::vector(searched ? 1 : 0, segments_.path());
    scraper_.Reload(settings_);
    const Samples samples = Scrape();
    EXPECT_EQ(samples.Has("c_total") ? samples.Text("c_total") : "none", searched ? "1" : "none");
  }
}

TEST_F(Discovery, AJvmThatTakesOverAFileReplacesItsPredecessor) {
  tmp_.Write("hsperfdata_app/1", Jvm("jdk17-g1"));
  EXPECT_EQ(Scrape().Text("vmpulse_safepoints_total"), "7");
  EXPECT_TRUE(Eventually([&] {
    tmp_.Write("hsperfdata_app/1", Jvm("jdk08-cms"));
    return Scrape().Text("vmpulse_safepoints_total") == "8";
  }));
}

TEST_F(Discovery, ASegmentThatNamesItsJvmsStartJoinsItWithoutProc) {
  tmp_.Write("hsperfdata_app/7", Jvm("jdk17-g1"));
  HandMadeSegment segment("java", 7);
  segment.Set<int64_t>(72, 1798197728869).Set<uint32_t>(88, 0);
  segments_.Write("a",
                  segment.Family(segment.kCounter, "c_total").Series(0, 0).Cells(0, {3}).bytes());
  const Samples samples = Scrape();
  EXPECT_EQ(samples.Text("c_total", {{"vm", "W"}}), "3");
  EXPECT_EQ(samples.Select("vmpulse_vm_up").size(), 1);
}

TEST_F(Discovery, ALiveVmsFileThatIsOverwrittenIsReportedAndItsValuesGo) {
  ForkedVm vm(segments_.path(), CountOnEachPause);
  vm.AwaitPause();
  EXPECT_EQ(Scrape().Text("c_total"), "1");
  segments_.Write(fs::path(segments_.Files().at(0)).filename(), std::string(16384, 'x'));
  const Samples samples = Scrape();
  EXPECT_FALSE(samples.Has("c_total"));
  EXPECT_EQ(samples.Text("vmpulse_exporter_file_errors_total", {{"reason", "foreign"}}), "1");
}

TEST_F(Discovery, AChosenFolderThatIsMissingFailsItsSourceUntilItAppears) {
  settings_.paths.segments = {segments_ / "later"};
  scraper_.Reload(settings_);
  EXPECT_EQ(Scrape().Text("vmpulse_exporter_source_success", {{"source", "segments"}}), "0");
  EXPECT_EQ(Scrape().Text("vmpulse_exporter_source_success", {{"source", "perfdata"}}), "1");
  segments_.Write("later/vmpulse-1000/a", HandMadeSegment().bytes());
  EXPECT_EQ(Scrape().Text("vmpulse_exporter_source_success", {{"source", "segments"}}), "1");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "0");
}

TEST_F(Discovery, OtherProgramsFilesInSharedFoldersAreLeftAlone) {
  segments_.Write("shm/sem.other", "x");
  tmp_.Write("notes.txt", "x");
  settings_.paths.segments = {segments_ / "shm"};
  scraper_.Reload(settings_);
  EXPECT_EQ(Scrape().Sum("vmpulse_exporter_unreadable_files"), 0);
}

TEST_F(Discovery, ManyVmsAreServedToSeveralScrapersWhileSettingsAreReloaded) {
  for (uint32_t pid = 1; pid <= 300; ++pid) {
    segments_.Write(std::to_string(pid), HandMadeSegment("vm", pid).bytes());
  }
  const auto scrape = [&] {
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(Scrape().Select("vmpulse_vm_up").size(), 300);
      scraper_.Reload(settings_);
    }
  };
  const std::jthread first(scrape);
  const std::jthread second(scrape);
}

}  // namespace
}  // namespace vmpulse::test
