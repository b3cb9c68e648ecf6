// Mounts and processes that stop answering.
#include <fmt/format.h>
#include <sys/mount.h>

#include <csignal>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include "exporter/faults/fixture.h"
#include "exporter/faults/fuse_mount.h"
#include "support/containers.h"
#include "support/pki.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

constexpr const char* kNoAnswer = ": its file system does not answer";

class Hangs : public BesideGoodVms {
 protected:
  void SetUp() override {
    REQUIRE_ROOT();
    REQUIRE(access("/dev/fuse", W_OK) == 0, "FUSE");
    EnterMountNamespace();
    // LeakSanitizer stops every thread at the exit, and cannot stop one that waits for a mount.
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
  }

  // Segments of the VM name_, each with one series. Their names are PREFIX0.vmpulse and so on.
  [[nodiscard]] FuseMount::Files Segments(uint32_t count, const std::string& prefix = "") const {
    FuseMount::Files files;
    for (uint32_t i = 0; i < count; ++i) {
      files.emplace_back(fmt::format("{}{}.vmpulse", prefix, i),
                         ManySeries(name_, 5'000'000 + i, 1).bytes());
    }
    return files;
  }

  [[nodiscard]] Command FlagsWithContainers() const {
    return {"--path.segments", segments_.path(), "--path.perfdata", tmp_.path(),
            "--path.containers"};
  }

  // The exporter finds the containers of other tests too, so this looks at only one good VM.
  void ExpectLiveOneServed(const Samples& samples) const {
    EXPECT_EQ(samples.Text("calls_total", {{"pid", std::to_string(live_.pid())}}), "42");
  }

  [[nodiscard]] size_t CountServed(Exporter& exporter) const {
    return exporter.Scrape().Select("vmpulse_vm_up", {{"vm", name_}}).size();
  }

  static ptrdiff_t CountThreads(const Child& child) {
    using Entries = std::filesystem::directory_iterator;
    return std::distance(Entries(fmt::format("/proc/{}/task", child.pid())), Entries());
  }

  const std::string name_ = "hanging-" + std::to_string(getpid());
};

TEST_F(Hangs, AFolderCostsOneThreadHoweverManyScrapesMeetItAndIsReadAgainLater) {
  const FuseMount mount(Segments(1));
  mount.Hang();
  Exporter exporter(Command{"--path.segments", mount.path()} + Flags());
  const ptrdiff_t threads = CountThreads(exporter);
  for (int i = 0; i < 200; ++i) ExpectGoodOnesServed(exporter.Scrape());
  EXPECT_EQ(CountThreads(exporter), threads);

  const Samples hung = exporter.Scrape();
  EXPECT_EQ(hung.Text("vmpulse_exporter_file_errors_total", {{"reason", "timeout"}}), "1");
  EXPECT_EQ(hung.Text("vmpulse_exporter_unreadable_files", {{"source", "segments"}}), "1");
  EXPECT_EQ(hung.Text("vmpulse_exporter_source_success", {{"source", "segments"}}), "0");
  ExpectLoggedOnce(exporter, mount.path() + kNoAnswer);
  EXPECT_EQ(exporter.Get("/-/healthy").status, 200);

  mount.Resume();
  EXPECT_TRUE(Eventually([&] { return CountServed(exporter) == 1; }));
  EXPECT_EQ(exporter.Scrape().Sum("vmpulse_exporter_unreadable_files"), 0);
  EXPECT_TRUE(Eventually([&] { return CountThreads(exporter) < threads; }));
}

TEST_F(Hangs, FiftyOpenFilesOfOneMountCostAFewThreadsAndTheirVmsAreAbsentMeanwhile) {
  const FuseMount::Files files = Segments(50);
  const FuseMount mount(files);
  std::vector<UniqueFd> writers;
  for (const auto& [name, bytes] : files) writers.push_back(HoldAsWriter(mount / name));
  Exporter exporter(Flags() + Command{"--path.segments", mount.path()});
  ASSERT_EQ(exporter.Scrape().Sum("vmpulse_vm_up", {{"vm", name_}}), 50);
  const ptrdiff_t threads = CountThreads(exporter);

  for (int round = 0; round < 2; ++round) {
    mount.Hang();
    for (int i = 0; i < 20; ++i) ExpectGoodOnesServed(exporter.Scrape());
    EXPECT_EQ(CountServed(exporter), 0);
    EXPECT_TRUE(Eventually([&] { return CountThreads(exporter) <= threads + 4; }));
    mount.Resume();
    ASSERT_TRUE(Eventually([&] { return CountServed(exporter) == 50; }));
    EXPECT_EQ(exporter.Scrape().Sum("vmpulse_vm_up", {{"vm", name_}}), 50);
    ASSERT_TRUE(Eventually([&] { return CountThreads(exporter) <= threads; }));
  }
}

// The VM's two segments are added up, so one of them alone would look like a counter that fell.
TEST_F(Hangs, OneFileInAGoodFolderTakesOnlyItsOwnVmAndAllOfThat) {
  HandMadeSegment segment = ManySeries(name_, 5'000'000, 1);
  const FuseMount mount({{"file", segment.bytes()}});
  const std::string bound = segments_.Write("bound", "");
  ASSERT_EQ(::mount((mount / "file").c_str(), bound.c_str(), "none", MS_BIND, nullptr), 0);
  const UniqueFd first = HoldAsWriter(bound);
  const UniqueFd second =
      HoldAsWriter(segments_.Write("other", segment.Set<uint64_t>(32, 1).bytes()));
  Exporter exporter(Flags());
  ASSERT_EQ(exporter.Scrape().Text("many_total"), "2");

  mount.Hang();
  const Samples hung = exporter.Scrape();
  ExpectGoodOnesServed(hung);
  EXPECT_FALSE(hung.Has("many_total"));
  EXPECT_EQ(hung.Sum("vmpulse_exporter_unreadable_files"), 1);
  ExpectLoggedOnce(exporter, bound + kNoAnswer);

  mount.Resume();
  EXPECT_TRUE(Eventually([&] { return exporter.Scrape().Has("many_total"); }));
  EXPECT_EQ(exporter.Scrape().Text("many_total"), "2");
  umount2(bound.c_str(), MNT_DETACH);
}

TEST_F(Hangs, AContainerStopsNeitherScrapesNorListNorSigterm) {
  const FuseMount mount(Segments(1));
  Child container(InContainer("mount --bind " + mount.path() + " /dev/shm") +
                  Command{"sh", "-c", "echo done; read line"});
  container.ReadUntil("done\n");
  const std::string error = "/root/dev/shm" + std::string(kNoAnswer);

  mount.Hang();
  Exporter exporter(FlagsWithContainers());
  ExpectLiveOneServed(exporter.Scrape());
  EXPECT_THAT(exporter.Errors(), HasSubstr(error));
  const Result list = Execute(Vmpulse({"list"}) + FlagsWithContainers());
  EXPECT_EQ(list.status, 0);
  EXPECT_THAT(list.output, testing::AllOf(HasSubstr(error), HasSubstr("\nlive ")));

  mount.Resume();
  EXPECT_TRUE(Eventually([&] { return CountServed(exporter) == 1; }));
  mount.Hang();
  ExpectLiveOneServed(exporter.Scrape());
  exporter.Signal(SIGTERM);
  EXPECT_EQ(exporter.Wait(), 0);
  EXPECT_THAT(exporter.Errors(), testing::EndsWith("info: stopping\n"));
}

// Reading all its files would take over a minute.
TEST_F(Hangs, AMountThatIsOnlySlowIsGivenUpToo) {
  const FuseMount mount(Segments(500, "slow"));
  const Result list = Execute(Vmpulse({"list", "--path.segments", mount.path()}) + Flags());
  EXPECT_THAT(list.output, testing::AllOf(HasSubstr(kNoAnswer), HasSubstr("\nlive ")));
}

// These entries wait for the process's memory lock. Which faults keep that lock differs from kernel
// to kernel, so the test covers them with a file that hangs.
TEST_F(Hangs, AProcessWhoseMemoryCannotBeReadIsReportedAndEvenItselfServed) {
  const FuseMount mount(FuseMount::Files{{"file", "text"}});
  ForkedVm stuck(segments_.path(), [this] {
    EnterMountNamespace();
    CountAndPause(name_.c_str());
  });
  stuck.AwaitPause();
  const std::string proc = fmt::format("/proc/{}/", stuck.pid());
  for (const char* entry : {"environ", "maps", "cmdline"}) {
    ASSERT_EQ(::mount((mount / "file").c_str(), (proc + entry).c_str(), "none", MS_BIND, nullptr),
              0);
  }
  mount.Hang();

  Exporter exporter(FlagsWithContainers());
  const Samples samples = exporter.Scrape();
  ExpectLiveOneServed(samples);
  EXPECT_EQ(samples.Text("vmpulse_process_threads", {{"vm", name_}}), "1");
  EXPECT_EQ(samples.Text("vmpulse_exporter_source_success", {{"source", "proc"}}), "0");
  const std::string error = proc + "environ: the process does not answer";
  ExpectLoggedOnce(exporter, error);
  EXPECT_THAT(
      Execute(Vmpulse({"list"}) + FlagsWithContainers()).output,
      testing::AllOf(HasSubstr(error), HasSubstr(proc + "maps: the process does not answer")));

  mount.Resume();
  EXPECT_TRUE(
      exporter.EventuallyShows("vmpulse_exporter_source_success", {{"source", "proc"}}, "1"));
}

TEST_F(Hangs, AVmWhoseControlGroupDoesNotAnswerIsStillServed) {
  const FuseMount mount(FuseMount::Files{{"file", "text"}});
  const std::string entry = fmt::format("/proc/{}/cgroup", live_.pid());
  ASSERT_EQ(::mount((mount / "file").c_str(), entry.c_str(), "none", MS_BIND, nullptr), 0);
  mount.Hang();

  Exporter exporter(Flags());
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Text("vmpulse_process_threads", {{"vm", "live"}}), "1");
  ExpectLoggedOnce(exporter, entry + ": the process does not answer");
  mount.Resume();
}

// The exporter skips at most 32 hung paths, and waits for the next.
TEST_F(Hangs, AScrapeThatIsStuckFailsEveryKindOfHealthCheckAndSigtermStillWorks) {
  // Each has a mount of its own. No signal ends a thread that waits for another process's look-up.
  std::deque<FuseMount> mounts;
  const Pki pki;
  std::deque<Exporter> exporters;
  for (const std::string& web :
       {std::string(), UsersSection("ann", "one"), kTls, kTls + kClientCertificates}) {
    const FuseMount& mount = mounts.emplace_back(Segments(0));
    Command flags = Flags();
    for (int i = 0; i < 33; ++i) {
      flags = flags + Command{"--path.segments", mount / std::to_string(i)};
    }
    const std::string file = pki.Write(fmt::format("{}.yml", exporters.size()), web);
    exporters.emplace_back(flags + Command{"--web.config.file", file});
  }
  const auto check_health = [](const Exporter& exporter) {
    return Execute(Vmpulse({"check-health", "--web.listen-address", exporter.address()}));
  };

  for (const FuseMount& mount : mounts) mount.Hang();
  std::deque<Child> scrapes;
  for (Exporter& exporter : exporters) {
    exporter.Use(pki.As("client", "ann:one"));
    scrapes.emplace_back(Command{"curl", "--noproxy", "*", "--user", "ann:one", "--cacert",
                                 pki / "ca.crt", "--cert", pki / "client.crt", "--key",
                                 pki / "client.key", exporter.Url("/metrics")});
  }
  for (Exporter& exporter : exporters) {
    ASSERT_TRUE(Eventually([&] { return exporter.Get("/-/healthy").status == 503; }));
    EXPECT_EQ(exporter.Get("/metrics").status, 503);
    const Result result = check_health(exporter);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr(exporter.address() + " is stuck in a scrape"));
  }

  // A reload waits for the scrape too.
  exporters.front().Signal(SIGHUP);
  exporters.front().Signal(SIGTERM);
  EXPECT_EQ(exporters.front().Wait(), 0);
  EXPECT_THAT(exporters.front().Errors(), HasSubstr("exiting without waiting for a scrape"));
  exporters.pop_front();

  for (const FuseMount& mount : mounts) mount.Resume();
  for (Exporter& exporter : exporters) {
    EXPECT_TRUE(Eventually([&] { return check_health(exporter).status == 0; }));
    ExpectGoodOnesServed(exporter.Scrape());
  }
}

}  // namespace
}  // namespace vmpulse::test
