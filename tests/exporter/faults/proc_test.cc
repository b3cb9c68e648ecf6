// A /proc that has errors, or that tells less than Linux's. Each test mounts over some of its
// files.
#include <fmt/format.h>
#include <sys/mount.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "common/text.h"
#include "exporter/faults/fixture.h"
#include "exporter/faults/fuse_mount.h"
#include "support/containers.h"
#include "support/jvms/jvm.h"

namespace vmpulse::test {
namespace {

class OddProc : public BesideGoodVms {
 protected:
  void SetUp() override {
    REQUIRE_ROOT();
    EnterMountNamespace();
  }

  static std::string Entry(const Child& child, const std::string& name) {
    return fmt::format("/proc/{}/{}", child.pid(), name);
  }

  static void Cover(const std::string& path, const std::string& with) {
    ASSERT_EQ(mount(with.c_str(), path.c_str(), "none", MS_BIND, nullptr), 0) << path;
  }

  // No process maps address 0, so reading its memory from the start gives EIO.
  static void Break(const std::string& path) { Cover(path, "/proc/self/mem"); }
  static void Mend(const std::string& path) { ASSERT_EQ(umount2(path.c_str(), MNT_DETACH), 0); }

  // Rewrites stat, statm and status as gVisor's pkg/sentry/fsimpl/proc/task_files.go has them.
  void ImitateGvisor(const Child& child) const {
    const auto cover_with = [&](const std::string& name, const std::string& text) {
      Cover(Entry(child, name), etc_.Write(name, text));
    };
    const std::string stat = Contents(Entry(child, "stat"));
    std::vector<std::string_view> fields = Split(stat, " \n");
    for (size_t number = 7; number <= fields.size(); ++number) {
      if (number <= 13 || number >= 26) fields[number - 1] = "0";
    }
    cover_with("stat", fmt::format("{}\n", fmt::join(fields, " ")));
    cover_with("statm", "2000 1000 0 0 0 0 0\n");
    std::string status;
    const std::string original = Contents(Entry(child, "status"));
    for (const std::string_view line : Split(original, "\n")) {
      if (line.starts_with("Sig") || line.starts_with("Rss") || line.starts_with("NS")) continue;
      status += fmt::format("{}\n", line);
    }
    cover_with("status", status);
  }

  [[nodiscard]] Command InContainers() const {
    return {"--path.segments", etc_ / "none", "--path.perfdata", etc_ / "none",
            "--path.containers"};
  }

  // A container whose VMPULSE_DIR is `folder`. It has the segment of a dead VM in /tmp/a.
  [[nodiscard]] Command ContainerWithSegment(const std::string& folder) const {
    // With the id of another test's segment, this one would be taken for a copy of it.
    const uint32_t id = 5'000'000 + static_cast<uint32_t>(getpid());
    const std::string file = etc_.Write("segment", ManySeries(name_, id, 1).bytes());
    return Command{"unshare", "--mount"} +
           Prepared("mount -t tmpfs tmpfs /tmp; mkdir /tmp/a; cp " + file + " /tmp/a") +
           Command{"env", "VMPULSE_DIR=" + folder, "sh", "-c", "echo done; read line"};
  }

  Scratch etc_{"/dev/shm"};
  const std::string name_ = "odd-" + std::to_string(getpid());
};

TEST_F(OddProc, AVmGetsItsProcessMetricsOnceItsEntryCanBeRead) {
  const Labels live = {{"vm", "live"}};
  for (const char* name : {"stat", "status"}) {
    Break(Entry(live_, name));
    Exporter exporter(Flags());
    for (int i = 0; i < 5; ++i) {
      const Samples samples = exporter.Scrape();
      ExpectGoodOnesServed(samples);
      EXPECT_EQ(samples.Text("vmpulse_process_threads", live), "absent");
    }
    Mend(Entry(live_, name));
    EXPECT_EQ(exporter.Scrape().Text("vmpulse_process_threads", live), "1");
  }
}

TEST_F(OddProc, SoDoesOneWhoseProcessWasHiddenAtFirst) {
  Cover(Entry(live_, ""), etc_.path());
  Exporter exporter(Flags());
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_process_threads", {{"vm", "live"}}), "absent");
  Mend(Entry(live_, ""));
  EXPECT_TRUE(exporter.EventuallyShows("vmpulse_process_threads", {{"vm", "live"}}, "1"));
}

// On overlayfs, only /proc can tell that a JVM is alive.
TEST_F(OddProc, ALiveJvmInAContainerIsNotTakenForACrashedOneAndGetsItsNameLater) {
  const std::string overlay =
      "cd " + etc_.path() +
      "; mount -t tmpfs tmpfs .; cd \"$PWD\"; mkdir lower upper work; mount "
      "-t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay /tmp";
  const Jvm jvm(Command{"unshare", "--mount"} + Prepared(overlay) +
                Command{"env", "VMPULSE_NAME=" + name_, DefaultJava(),
                        "-Xbootclasspath/a:/proc/self/fd/9/java/"});
  Break(Entry(jvm, "maps"));
  Break(Entry(jvm, "environ"));
  Exporter exporter(InContainers());
  const Samples unsure = exporter.Scrape();
  EXPECT_TRUE(unsure.Has("vmpulse_safepoints_total", jvm.labels()));
  EXPECT_EQ(unsure.Text("vmpulse_vm_up", jvm.labels()), "absent");
  EXPECT_EQ(unsure.Text("vmpulse_vm_clean_exit", jvm.labels()), "absent");
  EXPECT_THAT(exporter.Errors(), testing::HasSubstr("a part of /proc could not be read"));

  Mend(Entry(jvm, "maps"));
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", jvm.labels()), "1");
  Mend(Entry(jvm, "environ"));
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", {{"vm", name_}}), "1");
}

TEST_F(OddProc, AContainersVmpulseDirIsFoundOnceItsEnvironmentCanBeRead) {
  Child container(ContainerWithSegment("/tmp/a"));
  container.ReadUntil("done\n");
  Break(Entry(container, "environ"));
  Exporter exporter(InContainers());
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", {{"vm", name_}}), "absent");
  Mend(Entry(container, "environ"));
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", {{"vm", name_}}), "0");
}

// openat2 gives up on ".." if anything is renamed meanwhile.
TEST_F(OddProc, AContainersFolderIsReadAtEveryScrapeWhileFilesAreRenamedElsewhere) {
  Child container(ContainerWithSegment("/tmp/a/../a"));
  container.ReadUntil("done\n");
  Exporter exporter(InContainers());
  const std::string first = etc_.Write("first", "");
  const std::string second = etc_ / "second";
  const std::jthread renamer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::filesystem::rename(first, second);
      std::filesystem::rename(second, first);
    }
  });
  // Only a folder that is read can have this error.
  std::ofstream(Entry(container, "root/tmp/a/" + name_)) << "junk";
  for (int i = 0; i < 100; ++i)
    ASSERT_THAT(exporter.Get("/").body, testing::HasSubstr("a/" + name_));
}

TEST_F(OddProc, UnderGvisorAContainersVmIsFoundAndWhatIsNotKeptIsAbsent) {
  ForkedVm vm("", [this] {
    EnterMountNamespace();
    ASSERT_EQ(mount("tmpfs", "/dev/shm", "tmpfs", 0, nullptr), 0);
    CountAndPause(name_.c_str());
  });
  vm.AwaitPause();
  ImitateGvisor(vm);
  const Samples samples = Exporter(InContainers()).Scrape();
  const Labels labels = {{"vm", name_}};
  EXPECT_EQ(samples.Text("calls_total", labels), "42");
  EXPECT_EQ(samples.Number("vmpulse_process_resident_memory_bytes", labels), 1000 * getpagesize());
  EXPECT_EQ(samples.Text("vmpulse_process_anonymous_memory_bytes", labels), "absent");
  EXPECT_EQ(samples.Text("vmpulse_process_major_page_faults_total", labels), "absent");
}

TEST_F(OddProc, UnderGvisorAttachSendsNoSignalAndNamesARemedyThatWorks) {
  for (const bool is_listening : {false, true}) {
    const Jvm jvm({"env", "VMPULSE_DIR=" + etc_.path(), DefaultJava(),
                   fmt::format("-XX:{}StartAttachListener", is_listening ? '+' : '-')});
    ImitateGvisor(jvm);
    const Result result = Execute(Vmpulse({"attach", std::to_string(jvm.pid())}));
    EXPECT_EQ(result.status, is_listening ? 0 : 1) << result.errors;
    EXPECT_EQ(Occurrences(result.errors, "this /proc does not tell"), is_listening ? 0 : 1);
  }
}

}  // namespace
}  // namespace vmpulse::test
