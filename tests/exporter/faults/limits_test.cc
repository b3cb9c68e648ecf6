// At each limit of docs/operators/exporter.md all is served. Past it comes a refusal that names the
// limit.
#include <fcntl.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "exporter/faults/fixture.h"

namespace vmpulse::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Segment = HandMadeSegment;

class Limits : public BesideGoodVms {
 protected:
  // `make` gives a segment that has that much of something, and series of the value 1.
  void ExpectLimit(size_t limit, const std::string& what,
                   const std::function<void(Segment&, size_t)>& make) {
    for (const auto& [name, amount] : {std::pair("at", limit), {"past", limit + 1}}) {
      Segment segment(name, static_cast<uint32_t>(amount));
      make(segment, amount);
      segments_.Write(name, segment.Cells(0, {1}).bytes());
    }
    Exporter exporter(Flags(), kMemoryCap);
    const Samples samples = exporter.Scrape();
    ExpectGoodOnesServed(samples);
    EXPECT_EQ(samples.Text("c_total", {{"vm", "at"}}), "1");
    EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "past"}}), "absent");
    EXPECT_EQ(samples.Text("vmpulse_exporter_file_errors_total", {{"reason", "too_large"}}), "1");
    ExpectLoggedOnce(exporter, "than the limit of " + what + ".");
  }

  // Each has a segment and hsperfdata, and lives for as long as these stay open.
  [[nodiscard]] std::vector<UniqueFd> StartJvms(uint32_t count) const {
    constexpr int64_t kBeginOfFixture = 1798197728869;
    std::vector<UniqueFd> writers;
    for (uint32_t pid = 5'000'000; pid < 5'000'000 + count; ++pid) {
      const std::string name = std::to_string(pid);
      const Segment segment = ManySeries("jvm", pid, 1).Set(72, kBeginOfFixture);
      writers.push_back(HoldAsWriter(segments_.Write(name, segment.bytes())));
      writers.emplace_back(open(tmp_.Write("hsperfdata_app/" + name, perfdata_).c_str(), O_RDWR));
    }
    return writers;
  }
};

TEST_F(Limits, FileSize) {
  const std::string bytes = ManySeries("at", 8, 1).bytes();
  fs::resize_file(segments_.Write("at", bytes), 256 << 20);
  fs::resize_file(segments_.Write("past", bytes), (256 << 20) + 1);
  Exporter exporter(Flags(), kMemoryCap);
  EXPECT_EQ(exporter.Scrape().Text("many_total"), "1");
  ExpectLoggedOnce(exporter, "past: the file is larger than the limit of 256 MiB");
  ExpectLoggedOnce(exporter, "cannot read");
}

TEST_F(Limits, Families) {
  ExpectLimit(4096, "4096 families", [](Segment& segment, size_t count) {
    for (uint32_t i = 0; i < count; ++i) {
      segment
          .Family(Segment::kCounter,
                  i + 1 == count ? "c_total" : std::to_string(i).insert(0, "c") + "_total")
          .Series(i, 0);
    }
  });
}

TEST_F(Limits, LabelValueLength) {
  ExpectLimit(1024, "1024 bytes in a label's value", [](Segment& segment, size_t bytes) {
    segment.Family(Segment::kCounter, "c_total", {"k"}).Series(0, 0, {std::string(bytes, 'v')});
  });
}

TEST_F(Limits, LabelNameLength) {
  ExpectLimit(200, "200 bytes in a name", [](Segment& segment, size_t bytes) {
    segment.Family(Segment::kCounter, "c_total", {std::string(bytes, 'k')}).Series(0, 0, {"v"});
  });
}

TEST_F(Limits, Series) {
  segments_.Write("past", ManySeries("past", 8, 200'007).bytes());
  Exporter exporter(Flags(), kMemoryCap);
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Sum("many_total"), 200'000);
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"reason", "limit"}}), "7");
  ExpectLoggedOnce(exporter, "raise vms.series_limit");
}

TEST_F(Limits, AThousandVmsWithTwoFilesEachAreServed) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  REQUIRE(limit.rlim_max >= 4096, "4,096 open files");
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);

  const std::vector<UniqueFd> writers = StartJvms(1000);
  // Linux's own default for both limits.
  Exporter exporter(Flags(), kMemoryCap + Command{"--nofile=1024:4096"});
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Sum("vmpulse_vm_up", {{"vm", "jvm"}}), 1000);
  EXPECT_EQ(samples.Sum("many_total", {{"vm", "jvm"}}), 1000);
  EXPECT_EQ(samples.Sum("vmpulse_safepoints_total", {{"vm", "jvm"}}), 7000);
  EXPECT_EQ(samples.Sum("vmpulse_exporter_file_errors_total"), 0);
}

// A dead VM holds no descriptor, so a low limit on descriptors does not affect it.
TEST_F(Limits, PastTheLimitOnVmsTheLivingKeepTheirPlaces) {
  Exporter exporter(Flags(), kMemoryCap + Command{"--nofile=256"});
  for (uint32_t pid = 1; pid <= 4096 - kGoodVms; ++pid) {
    segments_.Write(std::to_string(pid), Segment("dead", pid).bytes());
  }
  const Samples full = exporter.Scrape();
  EXPECT_EQ(full.Select("vmpulse_vm_up").size(), 4096);
  EXPECT_EQ(full.Sum("vmpulse_exporter_file_errors_total"), 0);

  const std::vector<UniqueFd> writers = StartJvms(5);
  const Samples past = exporter.Scrape();
  EXPECT_EQ(past.Select("vmpulse_vm_up").size(), 4096);
  EXPECT_EQ(past.Sum("vmpulse_vm_up"), 6);
  EXPECT_EQ(past.Sum("vmpulse_exporter_unreadable_files"), 5);
  EXPECT_EQ(Occurrences(exporter.Errors(), "there are more than the limit of 4096 VMs"), 5);
}

TEST_F(Limits, VmsNeverTakeTheDescriptorsThatClientsNeed) {
  Exporter exporter(Flags(), {"prlimit", "--nofile=256"});
  std::vector<UniqueFd> writers = StartJvms(150);
  for (int connection = 0; connection < 3; ++connection) {
    exporter.Use({});
    const Samples samples = exporter.Scrape();
    ExpectGoodOnesServed(samples);
    EXPECT_EQ(samples.Sum("vmpulse_vm_up", {{"vm", "jvm"}}), 127);
  }
  EXPECT_THAT(exporter.Errors(),
              HasSubstr("the limit on open files leaves room for only 128 files of live VMs"));

  writers.resize(100);
  EXPECT_TRUE(
      Eventually([&] { return exporter.Scrape().Sum("vmpulse_exporter_unreadable_files") == 0; }));
  EXPECT_EQ(exporter.Scrape().Sum("vmpulse_vm_up", {{"vm", "jvm"}}), 50);
}

TEST_F(Limits, FilesPerFolder) {
  const Scratch crowded("/dev/shm");
  for (int i = 0; i < 10'050; ++i) crowded.Write(std::to_string(i), "");
  Exporter exporter(Command{"--path.segments", crowded.path()} + Flags(), kMemoryCap);
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Text("vmpulse_exporter_file_errors_total", {{"reason", "empty"}}), "10000");
  EXPECT_EQ(samples.Text("vmpulse_exporter_source_success", {{"source", "segments"}}), "0");
  ExpectLoggedOnce(exporter, "the folder holds more than the limit of 10000 files");
}

Result CheckUnderCap(const Command& arguments) {
  return Execute(kMemoryCap + Vmpulse({"check-config"}) + arguments);
}

void ExpectRefusal(const Result& result, const std::string& cause) {
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, HasSubstr(cause));
}

TEST(ConfigurationLimits, Size) {
  const Scratch etc;
  const std::string at = etc.Write("at.yml", std::string(256 << 10, '#'));
  const std::string past = etc.Write("past.yml", std::string((256 << 10) + 1, '#'));
  const std::string huge = etc.Write("huge.yml", "");
  fs::resize_file(huge, uint64_t{1} << 40);
  for (const Command& flag : {Command{}, Command{"--web.config.file"}}) {
    EXPECT_EQ(CheckUnderCap(flag + Command{at}).status, 0);
    ExpectRefusal(CheckUnderCap(flag + Command{past}), "past.yml: larger than 256 KiB");
    ExpectRefusal(CheckUnderCap(flag + Command{huge}), "huge.yml: larger than ");
  }
  ExpectRefusal(CheckUnderCap({"/dev/zero"}), "/dev/zero: larger than 256 KiB");
}

TEST(ConfigurationLimits, Items) {
  const Scratch etc;
  const auto check = [&etc](int count) {
    std::string text = "vms:\n  exclude: [a";
    for (int i = 1; i < count; ++i) text += ",a";
    return CheckUnderCap({etc.Write("c.yml", text + "]\n")});
  };
  EXPECT_EQ(check(256).status, 0);
  ExpectRefusal(check(257), "c.yml:2: vms.exclude: more than 256 items");
  ExpectRefusal(check(130'000), "c.yml:2: more than 8192 keys and values");
}

TEST_F(Limits, AReloadThatRunsOutOfMemoryKeepsTheOldSettings) {
  const Scratch etc;
  Exporter exporter(Flags() + Command{"--config.file", etc.Write("c.yml", "")});
  const rlimit limit{static_cast<rlim_t>(exporter.Mebibytes("VmData") + 3) << 20, RLIM_INFINITY};
  ASSERT_EQ(prlimit(exporter.pid(), RLIMIT_DATA, &limit, nullptr), 0);
  std::string patterns = "vms:\n  include:\n";
  for (int i = 0; i < 256; ++i) patterns += "    - '.{500}'\n";
  for (const auto& [text, cause] :
       {std::pair(patterns, "vms.include: there is not enough memory"),
        {"{" + std::string(250'000, ','), "c.yml: Cannot allocate memory"}}) {
    etc.Write("c.yml", text);
    exporter.Signal(SIGHUP);
    exporter.AwaitError(cause);
    ExpectGoodOnesServed(exporter.Scrape());
  }
}

}  // namespace
}  // namespace vmpulse::test
