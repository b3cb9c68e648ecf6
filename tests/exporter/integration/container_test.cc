// VMs in namespaces of their own, seen from the host and from a sidecar.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/containers.h"
#include "support/expectations.h"
#include "support/exporter.h"
#include "support/jvms/jvm.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

Command ContainedJava(const std::string& commands, const std::string& name) {
  return InContainer(commands) + Command{"env", "VMPULSE_NAME=" + name, DefaultJava(),
                                         "-Xbootclasspath/a:/proc/self/fd/9/java/"};
}

// A command to put after `env`. It leaks two handles per round, prints "done" and waits.
Command LeakingVm(int rounds, const std::string& build = BuildPath("")) {
  return {"VMPULSE_ENABLE=1", build + "/bin/vmpulse-example-vm", build + "/programs/leak.vasm",
          std::to_string(rounds), "0"};
}

class Containers : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_ROOT(); }

  // Other tests' containers are found too, so each VM here has a name of its own.
  [[nodiscard]] Command OnHost() const {
    return {"--path.segments", empty_.path(), "--path.perfdata", empty_.path()};
  }
  [[nodiscard]] Labels Named() const { return {{"vm", name_}}; }

  // Puts the exporter where it can see no other process.
  static Command AsSidecar() { return InContainer("true"); }

  Scratch empty_;
  Scratch volume_{"/dev/shm"};
  const std::string name_ = "test-" + std::to_string(getpid());
};

TEST_F(Containers, JvmsThatAreBothProcess1AreFoundFromTheHostAndToldApart) {
  Jvm first(ContainedJava(kOwnTmp, name_));
  const Jvm second(ContainedJava(kOwnTmp, name_));
  Exporter exporter(OnHost());
  const Samples samples = exporter.Scrape();
  ASSERT_EQ(samples.Sum("vmpulse_vm_up", {{"vm", name_}, {"pid", "1"}}), 2) << exporter.Errors();
  EXPECT_EQ(samples.Select("vmpulse_process_threads", Named()).size(), 2);

  const std::string link =
      std::filesystem::read_symlink("/proc/" + FirstProcess(first) + "/ns/pid");
  const Labels of_first = {{"container_id", "ns-" + link.substr(5, link.size() - 6)}};
  first.Kill();
  EXPECT_TRUE(exporter.EventuallyShows("vmpulse_vm_up", of_first, "0"));
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_clean_exit", of_first), "0");
  EXPECT_EQ(exporter.Scrape().Sum("vmpulse_vm_up", Named()), 1);

  Exporter blind(OnHost() + Command{"--path.containers=false"});
  EXPECT_EQ(blind.Scrape().Text("vmpulse_vm_up"), "absent");
}

TEST_F(Containers, SegmentsAreFoundInTheDefaultFolderAndInVmpulseDir) {
  Exporter exporter(OnHost());
  for (const std::string folder : {"", "/tmp/link/mine"}) {
    const std::string name = name_ + folder;
    Child vm(InContainer(std::string(kOwnTmp) + "; mkdir /tmp/real; ln -s /tmp/real /tmp/link") +
             Command{"env", "VMPULSE_NAME=" + name, "VMPULSE_DIR=" + folder} +
             LeakingVm(10, "/proc/self/fd/9"));
    vm.ReadUntil("done\n");
    const Samples samples = exporter.Scrape();
    EXPECT_EQ(samples.Text("vmpulse_jni_live_handles", {{"vm", name}, {"pid", "1"}}), "20");
    EXPECT_THAT(
        samples.Select("vmpulse_process_threads", {{"vm", name}}).at(0).labels.at("container_id"),
        testing::StartsWith("ns-"));
  }
}

TEST_F(Containers, ALinkInAContainerDoesNotLeadToTheHostsFiles) {
  // The path exists on the host, and in the container it is hidden by a mount.
  const std::string host_folder = volume_ / "host";
  volume_.Write("host/a.vmpulse", Contents(Fixture("segment-v1.vmpulse")));
  Child container(InContainer(std::string(kOwnTmp) + "; ln -s " + host_folder +
                              " /tmp/out; ln -s " + host_folder + " /dev/shm/vmpulse-5") +
                  Command{"env", "VMPULSE_DIR=/tmp/out", "sh", "-c", "echo done; read line"});
  container.ReadUntil("done\n");
  ASSERT_TRUE(
      std::filesystem::exists("/proc/" + FirstProcess(container) + "/root/tmp/out/a.vmpulse"));

  Exporter exporter(OnHost());
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up", {{"vm", "fixture"}}), "absent");
  EXPECT_THAT(exporter.Errors(), HasSubstr("/root/dev/shm/vmpulse-5: it is a symbolic link"));
}

class Sidecar : public Containers, public testing::WithParamInterface<int> {};

TEST_P(Sidecar, FollowsAJvmThroughKillAndRestartWithOnlyASharedVolume) {
  const std::string java = JdkHome(GetParam()) + "/bin/java";
  REQUIRE(access(java.c_str(), X_OK) == 0, "JDK " + std::to_string(GetParam()));
  const Command command =
      InContainer("mount --bind " + volume_.path() + " /tmp") +
      Command{java, "-XX:+UseSerialGC", "-Xbootclasspath/a:/proc/self/fd/9/java/"};
  Exporter exporter(Searching(empty_.path(), volume_.path()), AsSidecar());

  Jvm first(command);
  first.Do("collect");
  const Samples alive = exporter.Scrape();
  EXPECT_EQ(alive.Text("vmpulse_vm_up", {{"vm", "Subject"}, {"pid", "1"}}), "1");
  EXPECT_EQ(alive.Sum("vmpulse_gc_collections_total"), 1);
  EXPECT_EQ(alive.Text("vmpulse_process_threads"), "absent");

  first.Kill();
  ASSERT_TRUE(exporter.EventuallyShows("vmpulse_vm_up", {}, "0"));
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_clean_exit"), "0");

  const Jvm second(command);
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_up"), "1");
  EXPECT_EQ(exporter.Scrape().Sum("vmpulse_gc_collections_total"), 0);
}

TEST_P(Sidecar, KnowsAKillFromAnExitAlthoughTheNextJvmRemovedTheFile) {
  const std::string java = JdkHome(GetParam()) + "/bin/java";
  REQUIRE(access(java.c_str(), X_OK) == 0, "JDK " + std::to_string(GetParam()));
  const Command command = Command{"unshare", "--mount"} +
                          Prepared("mount --bind " + volume_.path() + " /tmp") +
                          Command{java, "-Xbootclasspath/a:/proc/self/fd/9/java/"};
  Exporter exporter(Searching(empty_.path(), volume_.path()), AsSidecar());
  Jvm killed(command);
  Jvm exited(command);
  ASSERT_EQ(exporter.Scrape().Sum("vmpulse_vm_up"), 2);

  killed.Kill();
  ASSERT_EQ(exited.Wait(), 0);
  const Jvm successor(command);
  ASSERT_FALSE(
      std::filesystem::exists(volume_ / ("hsperfdata_root/" + std::to_string(killed.pid()))));
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_clean_exit", killed.labels()), "0");
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_vm_clean_exit", exited.labels()), "absent");
}

INSTANTIATE_TEST_SUITE_P(, Sidecar, testing::Values(8, 11, 17, 21, 25));

TEST_F(Containers, AVmInAChrootIsFound) {
  Child vm(InContainer("mount --rbind / /mnt; mount -t tmpfs tmpfs /mnt/dev/shm") +
           Command{"sh", "-c", "\"$@\"; true", "first", "chroot", "/mnt", "env",
                   "VMPULSE_NAME=" + name_} +
           LeakingVm(10));
  vm.ReadUntil("done\n");
  EXPECT_EQ(Exporter(OnHost()).Scrape().Text("vmpulse_jni_live_handles", Named()), "20");
}

TEST_F(Containers, ASidecarWithholdsTheSecondOfTwoVmsWithTheSameLabels) {
  const Command command = InContainer("true") + Command{"env", "VMPULSE_DIR=" + volume_.path()};
  Exporter exporter(Searching(volume_.path(), empty_.path()), AsSidecar());
  Child first(command + LeakingVm(1));
  first.ReadUntil("done\n");
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_jni_live_handles"), "2");
  Child second(command + LeakingVm(2));
  second.ReadUntil("done\n");
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_jni_live_handles"), "2");
  EXPECT_EQ(exporter.Scrape().Text("vmpulse_exporter_vms", {{"state", "withheld"}}), "1");
  EXPECT_THAT(exporter.Errors(), HasSubstr("Give each VM its own VMPULSE_NAME"));

  first.Kill();
  EXPECT_TRUE(exporter.EventuallyShows("vmpulse_jni_live_handles", {}, "4"));
}

TEST_F(Containers, OnOverlayfsLivenessComesFromProcOrIsUnknown) {
  const std::string overlay =
      "cd " + volume_.path() +
      "; mount -t tmpfs tmpfs .; cd \"$PWD\"; mkdir lower upper work; mount -t overlay "
      "-o lowerdir=lower,upperdir=upper,workdir=work overlay /tmp";
  Jvm jvm(ContainedJava(overlay, name_));
  Exporter on_host(OnHost());
  EXPECT_EQ(on_host.Scrape().Text("vmpulse_vm_up", Named()), "1");
  jvm.Kill();
  EXPECT_TRUE(on_host.EventuallyShows("vmpulse_vm_up", Named(), "0"));

  const std::string stale_file = volume_.Write("stale", Contents(Fixture("jdk17-g1.perfdata")));
  Exporter inside(
      {"--path.containers=false"},
      InContainer("exec 8<" + stale_file + "; " + overlay +
                  "; mkdir /tmp/hsperfdata_app; cat <&8 >/tmp/hsperfdata_app/77; shift; "
                  "set -- /proc/self/fd/9/bin/vmpulse \"$@\""));
  EXPECT_EQ(inside.Scrape().Text("vmpulse_safepoints_total", {{"pid", "77"}}), "7");
  EXPECT_EQ(inside.Scrape().Text("vmpulse_vm_up", {{"pid", "77"}}), "absent");
  EXPECT_THAT(inside.Errors(),
              HasSubstr("cannot tell whether it is alive: its file is on overlayfs"));
}

TEST_F(Containers, ListExplainsAJvmThatItsSurroundingsHide) {
  const std::string no_users = volume_.Write("passwd", "");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"mount -t tmpfs tmpfs /tmp; mkdir /tmp/hsperfdata_root; mkdir /tmp/hsperfdata_root/1",
       "/tmp/hsperfdata_root/1 was held by a JVM with the same process id"},
      {"mount -t tmpfs -o ro tmpfs /tmp", "its /tmp is read-only"},
      {"mount -t tmpfs tmpfs /tmp; mkdir -m 777 /tmp/hsperfdata_root",
       "HotSpot distrusts /tmp/hsperfdata_root"},
      {"mount -t tmpfs tmpfs /tmp; mount --bind " + no_users + " /etc/passwd; mount --bind " +
           no_users + " /etc/nsswitch.conf",
       "its user id 0 is not in its /etc/passwd"}};
  for (const auto& [commands, explanation] : cases) {
    const Jvm jvm(ContainedJava(commands, name_));
    EXPECT_THAT(Execute(Vmpulse({"list"}) + OnHost()).output,
                HasSubstr("pid " + FirstProcess(jvm) + ": " + explanation));
  }
}

}  // namespace
}  // namespace vmpulse::test
