// However much the files ask for, the exporter stays within its memory and serves the rest.
#include <sys/resource.h>

#include <csignal>

#include "exporter/faults/fixture.h"
#include "support/containers.h"

namespace vmpulse::test {
namespace {

using Segment = HandMadeSegment;

constexpr const char* kNoRoom = "of memory that all VMs share. Give the exporter more memory";

// Each series takes some 50 bytes in the file, and over 3 KiB in memory and again in a reply.
std::string Swelling(uint32_t pid, uint32_t count) {
  Segment::Texts labels;
  for (char letter = 'a'; letter < 'a' + 16; ++letter) labels.emplace_back(200, letter);
  Segment segment("large", pid);
  segment.Family(Segment::kCounter, "large_total", labels).Cells(0, {1});
  Segment::Texts values(labels.size(), "v");
  for (uint32_t i = 0; i < count; ++i) {
    values[0] = std::to_string(i);
    segment.Series(0, 0, values);
  }
  return segment.bytes();
}

class Memory : public BesideGoodVms {
 protected:
  // Scrapes with gzip, which takes the most memory. Returns the small families, which are quick to
  // parse.
  static Samples ScrapeAll(Exporter& exporter) {
    EXPECT_EQ(exporter.Get("/metrics", {"Accept-Encoding: gzip"}).status, 200) << exporter.Errors();
    Samples samples(exporter
                        .Get("/metrics?name[]=vmpulse_vm_up&name[]=calls_total&name[]="
                             "vmpulse_safepoints_total&name[]=vmpulse_exporter_unreadable_files")
                        .body);
    ExpectGoodOnesServed(samples);
    return samples;
  }

  void ExpectSomeOfManyLargeFilesServed(Exporter& exporter) {
    for (uint32_t pid = 1; pid <= 60; ++pid) {
      segments_.Write(std::to_string(pid), Swelling(pid, 2000));
    }
    const std::vector<Sample> served =
        ScrapeAll(exporter).Select("vmpulse_vm_up", {{"vm", "large"}});
    EXPECT_GE(served.size(), 3);
    EXPECT_EQ(Occurrences(exporter.Errors(), kNoRoom), 60 - served.size());

    const Samples again = ScrapeAll(exporter);
    for (const Sample& vm : served) EXPECT_EQ(again.Text(vm.name, vm.labels), "0");
    EXPECT_EQ(again.Sum("vmpulse_exporter_unreadable_files"), 60 - served.size());
    EXPECT_LT(exporter.Mebibytes("VmHWM"), 256);
  }
};

TEST_F(Memory, ASmallFileThatWouldTakeGigabytesIsRefused) {
  segments_.Write("large", Swelling(8, 400'000));
  Exporter exporter(Flags(), kMemoryCap);
  EXPECT_EQ(ScrapeAll(exporter).Text("vmpulse_vm_up", {{"vm", "large"}}), "absent");
  ExpectLoggedOnce(exporter, kNoRoom);
}

TEST_F(Memory, SoIsOneWhoseHistogramsAllShareTheirCells) {
  std::vector<double> bounds;
  while (bounds.size() < 128) bounds.push_back(static_cast<double>(bounds.size()));
  Segment segment("large");
  segment.Family(Segment::kHistogram, "h", {"k"}, bounds).Cells(0, std::vector<uint64_t>(130));
  for (int i = 0; i < 400'000; ++i) segment.Series(0, 0, {std::to_string(std::max(i, 1))});
  segments_.Write("large", segment.bytes());
  Exporter exporter(Flags(), kMemoryCap);
  ScrapeAll(exporter);
  ExpectLoggedOnce(exporter, kNoRoom);
}

TEST_F(Memory, ManyLargeFilesTogetherStayUnderAResourceLimit) {
  Exporter exporter(Flags(), kMemoryCap);
  ExpectSomeOfManyLargeFilesServed(exporter);
}

// A cgroup refuses no allocation: it kills. So this test fakes only the file with the limit.
TEST_F(Memory, ManyLargeFilesTogetherStayUnderACgroupsLimit) {
  REQUIRE_ROOT();
  for (const std::string file : {"memory.max", "memory/memory.limit_in_bytes"}) {
    Exporter exporter(Flags(),
                      Command{"unshare", "--mount"} +
                          Prepared("mount -t tmpfs tmpfs /sys/fs/cgroup; mkdir "
                                   "/sys/fs/cgroup/memory; echo 268435456 >/sys/fs/cgroup/" +
                                   file));
    ExpectSomeOfManyLargeFilesServed(exporter);
    EXPECT_THAT(exporter.Errors(), testing::HasSubstr("do not fit in the 85 MiB"));
  }
}

TEST_F(Memory, FiftyThousandSeriesFitUnderTheSidecarsLimits) {
  const std::string ulimits = "ulimit -d 112640";
  ASSERT_THAT(Contents(SourcePath("deploy/kubernetes/pod/pod.yaml")), testing::HasSubstr(ulimits));
  Segment segment("large");
  segment.Family(Segment::kCounter, "vmpulse_example_calls_total", {"kind", "method"});
  for (uint32_t i = 0; i < 50'000; ++i) {
    segment.Series(0, i, {"static", "com.example.Class.method" + std::to_string(i)});
  }
  segments_.Write("large", segment.Cells(0, std::vector<uint64_t>(50'000, 1)).bytes());
  Exporter exporter(Flags(), Prepared(ulimits));
  ScrapeAll(exporter);
  EXPECT_EQ(exporter.Scrape().Sum("vmpulse_example_calls_total"), 50'000);
}

TEST_F(Memory, TheDeadYieldToTheLivingAndARefusedVmReturnsOnceThereIsRoom) {
  const Scratch etc;
  const std::string config = etc.Write("c.yml", "");
  Exporter exporter(Flags() + Command{"--config.file", config}, kMemoryCap);
  const auto up = [&exporter](const char* pid) {
    return ScrapeAll(exporter).Text("vmpulse_vm_up", {{"vm", "large"}, {"pid", pid}});
  };
  segments_.Write("1", Swelling(1, 7000));
  EXPECT_EQ(up("1"), "0");

  const UniqueFd writer = HoldAsWriter(segments_.Write("2", Swelling(2, 8000)));
  EXPECT_EQ(up("2"), "1");
  EXPECT_EQ(up("1"), "absent");

  etc.Write("c.yml", "vms: {series_limit: 1000}");
  exporter.Signal(SIGHUP);
  exporter.AwaitError("reloaded");
  EXPECT_EQ(up("1"), "0");
  EXPECT_EQ(up("2"), "1");
}

TEST_F(Memory, AVmThatOutgrowsItIsRefusedAndNotHarmed) {
  ForkedVm vm(segments_.path(), [] {
    vmpulse_set_max_bytes(128 << 20);
    CountAndPause("large");
    const auto family = DeclareCounter("large_total", "", "k");
    family.SetLimit(50'000);
    for (int i = 0; i < 50'000; ++i) family.With(std::to_string(i).append(1000, 'v')).Add();
    Pause();
  });
  vm.AwaitPause();
  Exporter exporter(Flags(), kMemoryCap);
  EXPECT_EQ(ScrapeAll(exporter).Text("calls_total", {{"vm", "large"}}), "42");
  vm.Resume();
  vm.AwaitPause();
  EXPECT_EQ(ScrapeAll(exporter).Text("calls_total", {{"vm", "large"}}), "absent");
  ExpectLoggedOnce(exporter, kNoRoom);
  vm.ExpectSuccess();
}

// The limit comes after the exporter has planned its memory.
TEST_F(Memory, AFailedAllocationCostsOnlyTheFileThatAskedForIt) {
  Exporter exporter(Flags());
  rlimit limit{static_cast<rlim_t>(exporter.Mebibytes("VmData") + 16) << 20, RLIM_INFINITY};
  ASSERT_EQ(prlimit(exporter.pid(), RLIMIT_DATA, &limit, nullptr), 0);
  segments_.Write("large", Swelling(8, 10'000));
  EXPECT_EQ(ScrapeAll(exporter).Text("vmpulse_vm_up", {{"vm", "large"}}), "absent");
  ExpectLoggedOnce(exporter, "large: Cannot allocate memory. Check the exporter's limits");

  limit.rlim_cur = RLIM_INFINITY;
  ASSERT_EQ(prlimit(exporter.pid(), RLIMIT_DATA, &limit, nullptr), 0);
  EXPECT_EQ(ScrapeAll(exporter).Text("vmpulse_vm_up", {{"vm", "large"}}), "0");
}

TEST_F(Memory, DumpPrintsTheOtherFilesAfterAFailedAllocation) {
  const std::string large = segments_.Write("large", Swelling(8, 200'000));
  const Result result = Execute(kMemoryCap + Vmpulse({"dump", large, segments_ / "good"}));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::HasSubstr("large: Cannot allocate memory"));
  EXPECT_EQ(Samples(result.output).Text("fixture_deepest_frames"), "17");
}

}  // namespace
}  // namespace vmpulse::test
