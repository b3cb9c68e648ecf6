// A file that cannot be read never spoils the scrape.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "exporter/faults/fixture.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

using BadFiles = BesideGoodVms;

TEST_F(BadFiles, EachIsCountedLoggedOnceAndListedWhileOthersAreServed) {
  const Scratch outside;
  const std::string target = outside.Write("9", perfdata_);
  std::map<std::string, std::string> causes;
  for (const auto& [folder, prefix, good] :
       {std::tuple(&segments_, std::string(), segment_),
        std::tuple(&tmp_, std::string("hsperfdata_app/"), perfdata_)}) {
    causes[folder->Write(prefix + "2", "")] = "the file is empty";
    causes[folder->Write(prefix + "3", good.substr(0, 1000))] = "the file is truncated";
    causes[folder->Write(prefix + "4", "GIF89a")] = "it is not a";
    const std::string stem = *folder / prefix;
    mkfifo((stem + "5").c_str(), 0600);
    causes[stem + "5"] = "it is a FIFO";
    fs::create_directory(stem + "6");
    causes[stem + "6"] = "it is a folder";
    fs::create_symlink(target, stem + "7");
    causes[stem + "7"] = "it is a symbolic link";
  }
  fs::create_directory_symlink(outside.path(), tmp_ / "hsperfdata_link");
  causes[tmp_ / "hsperfdata_link"] = "it is a symbolic link";

  Exporter exporter(Flags());
  exporter.Scrape();
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Select("vmpulse_vm_up").size(), kGoodVms);
  EXPECT_EQ(samples.Text("vmpulse_exporter_unreadable_files", {{"source", "segments"}}), "6");
  EXPECT_EQ(samples.Sum("vmpulse_exporter_file_errors_total"), 13);
  EXPECT_EQ(samples.Sum("vmpulse_exporter_file_errors_total", {{"reason", "symlink"}}), 3);

  const std::string list = Execute(Vmpulse({"list"}) + Flags()).output;
  for (const auto& [path, cause] : causes) {
    const std::string message = std::string(path).append(": ").append(cause);
    EXPECT_EQ(Occurrences(exporter.Errors(), message), 1) << message << "\n" << exporter.Errors();
    EXPECT_THAT(list, HasSubstr(message));
  }

  segments_.Write("2", HandMadeSegment("mended").bytes());
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", {{"vm", "mended"}}), "0");
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_exporter_unreadable_files", {{"source", "segments"}}),
            "5");
}

TEST_F(BadFiles, OneWithoutReadPermissionIsReported) {
  fs::permissions(segments_.Write("private", segment_), fs::perms::none);
  // Without capabilities, root too must obey a file's mode.
  Exporter exporter(Flags(),
                    geteuid() == 0 ? Command{"setpriv", "--bounding-set=-all"} : Command{});
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Text("vmpulse_exporter_file_errors_total", {{"reason", "permission"}}), "1");
}

TEST_F(BadFiles, OneThatKeepsBeingCutShortAndRewrittenNeverStopsTheExporter) {
  const std::string large = HandMadeSegment("flapping")
                                .Family(HandMadeSegment::kCounter, "c_total")
                                .Series(0, 60'000)
                                .Cells(0, std::vector<uint64_t>(60'001, 5))
                                .bytes();
  Exporter exporter(Flags());
  const std::jthread rewriter([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) segments_.Write("flapping", large);
  });
  for (int i = 0; i < 200; ++i) {
    const Samples samples = exporter.Scrape();
    ExpectGoodOnesServed(samples);
    if (samples.Has("c_total")) {
      ASSERT_EQ(samples.Text("c_total"), "5");
    }
  }
}

TEST_F(BadFiles, HugeSparseOnesAreRefusedWithoutBeingFilledIn) {
  const uint64_t claimed = uint64_t{200} << 20;
  const std::string holes = segments_.Write("holes", HandMadeSegment().Set(24, claimed).bytes());
  fs::resize_file(holes, claimed);
  fs::resize_file(segments_.Write("huge", segment_), uint64_t{1} << 40);
  fs::resize_file(tmp_.Write("hsperfdata_app/2", perfdata_), uint64_t{1} << 40);

  Exporter exporter(Flags());
  ExpectGoodOnesServed(exporter.Scrape());
  ExpectLoggedOnce(exporter, "holes: the file is mostly holes");
  ExpectLoggedOnce(exporter, "huge: the file is larger than the limit of 256 MiB");
  ExpectLoggedOnce(exporter, "app/2: the file is larger than the limit of 4 MiB");
  struct stat status{};
  ASSERT_EQ(stat(holes.c_str(), &status), 0);
  EXPECT_LT(status.st_blocks * 512, claimed / 50);
}

TEST_F(BadFiles, ANewerFormatIsNamedWithItsRemedy) {
  segments_.Write("newer", Patched<uint32_t>(segment_, 12, 2));
  tmp_.Write("hsperfdata_app/2", Patched<uint8_t>(perfdata_, 5, 3));
  Exporter exporter(Flags());
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Sum("vmpulse_exporter_file_errors_total", {{"reason", "version"}}), 2);
  ExpectLoggedOnce(exporter,
                   "newer: the segment has format version 2, and this vmpulse reads 1. Read it "
                   "with a newer vmpulse");
}

// The header is overwritten last, because the reader refuses a damaged header at once.
TEST_F(BadFiles, NoiseOverALiveVmsFileSpoilsNoScrapeAndNoOtherVm) {
  ForkedVm victim(segments_.path(), [] { CountAndPause("victim"); });
  const std::string path = victim.ReadUntil("\n");
  victim.AwaitPause();
  Exporter exporter(Flags());
  ASSERT_EQ(exporter.Scrape().Text("calls_total", {{"vm", "victim"}}), "42");

  std::mt19937 random(1);
  std::fstream file(path);
  for (auto offset = static_cast<int>(fs::file_size(path)); (offset -= 64) >= 0;) {
    file.seekp(offset);
    for (int i = 0; i < 64; ++i) file.put(static_cast<char>(random()));
    file.flush();
    ExpectGoodOnesServed(exporter.Scrape());
  }
  const Samples samples = exporter.Scrape();
  EXPECT_EQ(samples.Text("calls_total", {{"vm", "victim"}}), "absent");
  EXPECT_EQ(samples.Text("vmpulse_exporter_unreadable_files", {{"source", "segments"}}), "1");
  ExpectLoggedOnce(exporter, path + ": it is not a vmpulse segment");
  victim.ExpectSuccess();
}

// Each step declares a family and a series, and counts 1 in it.
void RegisterUntilKilledAfter(int64_t microseconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGKILL;
  timer_t timer{};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  const itimerspec delay{{}, {0, microseconds * 1000}};
  timer_settime(timer, 0, &delay, nullptr);

  vmpulse_init("killed");
  for (int step = 0; step < 4000; ++step) {
    const std::string number = std::to_string(step);
    DeclareCounter(("step" + number + "_total").c_str(), "", "step").With(number).Add();
  }
  pause();
}

TEST_F(BadFiles, AWriterKilledWhileRegisteringLeavesAllThatItHadFinished) {
  Exporter exporter(Flags());
  int cut_short = 0;
  for (int64_t delay = 20; cut_short < 20 && delay < 100'000; delay += delay / 20) {
    ForkedVm vm(segments_.path(), [delay] { RegisterUntilKilledAfter(delay); });
    ASSERT_EQ(vm.Wait(), -SIGKILL);
    const Samples samples = exporter.Scrape();
    ExpectGoodOnesServed(samples);
    ASSERT_EQ(samples.Sum("vmpulse_exporter_file_errors_total"), 0) << exporter.Errors();

    const std::string pid = std::to_string(vm.pid());
    std::map<int, std::string> steps;
    for (const auto& [name, labels, value] : samples.all()) {
      if (labels.contains("step") && labels.at("pid") == pid) {
        steps[std::stoi(labels.at("step"))] = value;
      }
    }
    if (steps.empty()) continue;
    ++cut_short;
    EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit", {{"pid", pid}}), "0");
    const int last = steps.rbegin()->first;
    EXPECT_THAT(steps[last], testing::AnyOf("0", "1"));
    for (int step = 0; step < last; ++step) ASSERT_EQ(steps[step], "1") << step;
  }
  EXPECT_GT(cut_short, 0);
}

}  // namespace
}  // namespace vmpulse::test
