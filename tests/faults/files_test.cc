// A file that cannot be read never spoils the scrape.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>
#include <thread>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/hand_made_segment.h"

namespace vmpulse::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class BadFiles : public testing::Test {
 protected:
  BadFiles() {
    segments_.Write("good", segment_);
    tmp_.Write("hsperfdata_app/1", perfdata_);
  }

  [[nodiscard]] Command Flags() const { return Searching(segments_.path(), tmp_.path()); }

  static void ExpectGoodOnesServed(const Samples& samples) {
    EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "fixture"}}), "0");
    EXPECT_EQ(samples.Text("vmpulse_safepoints_total", {{"pid", "1"}}), "7");
  }

  const std::string segment_ = Contents(Fixture("segment-v1.vmpulse"));
  const std::string perfdata_ = Contents(Fixture("jdk17-g1.perfdata"));
  Scratch segments_{"/dev/shm"};
  Scratch tmp_{"/dev/shm"};
};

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
  EXPECT_EQ(samples.Select("vmpulse_vm_up").size(), 2);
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
  // Root is held to a file's mode once it has no capabilities.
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
    ASSERT_THAT(samples.Text("c_total"), testing::AnyOf("5", "absent"));
  }
}

}  // namespace
}  // namespace vmpulse::test
