// The container's families, in real control groups of the version that this machine has.
#include <sys/stat.h>

#include <cerrno>
#include <fstream>

#include "agent/integration/cpu.h"
#include "common/text.h"
#include "support/containers.h"
#include "support/exporter.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr const char* kCpuLimit = "vmpulse_container_cpu_limit_cores";
constexpr const char* kThrottled = "vmpulse_container_cpu_throttled_seconds_total";
constexpr const char* kMemoryLimit = "vmpulse_container_memory_limit_bytes";
constexpr const char* kMemoryUsed = "vmpulse_container_memory_used_bytes";
constexpr int64_t kGibibyte = int64_t{1} << 30;

bool HasCgroupV2() { return access("/sys/fs/cgroup/cgroup.controllers", F_OK) == 0; }

// A new control group. Its processes must have ended before it is destroyed.
class Cgroup {
 public:
  explicit Cgroup(const Cgroup* parent = nullptr, const std::string& name = NewName())
      : cpu_((parent != nullptr ? parent->cpu_ : Base("cpu")) + name),
        memory_((parent != nullptr ? parent->memory_ : Base("memory")) + name) {
    mkdir(cpu_.c_str(), 0755);
    mkdir(memory_.c_str(), 0755);
    if (HasCgroupV2()) Set(cpu_ + "/../cgroup.subtree_control", "+cpu +memory");
  }
  ~Cgroup() {
    for (const std::string& folder : {cpu_, memory_})
      Eventually([&] { return rmdir(folder.c_str()) == 0 || errno != EBUSY; });
  }
  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;

  [[nodiscard]] bool Exists() const { return access((cpu_ + "/cpu.stat").c_str(), F_OK) == 0; }

  // The quota is in microseconds for each tenth of a second.
  void LimitCpu(int quota) const {
    Set(cpu_ + (HasCgroupV2() ? "/cpu.max" : "/cpu.cfs_quota_us"), std::to_string(quota));
  }
  void LimitMemory(int64_t bytes) const {
    Set(memory_ + (HasCgroupV2() ? "/memory.max" : "/memory.limit_in_bytes"),
        std::to_string(bytes));
  }

  [[nodiscard]] double ThrottledSeconds() const {
    const std::string key = HasCgroupV2() ? "throttled_usec " : "throttled_time ";
    return std::stod(std::string(After(Contents(cpu_ + "/cpu.stat"), key))) /
           (HasCgroupV2() ? 1e6 : 1e9);
  }

  // Returns shell commands that move a process into the group.
  [[nodiscard]] std::string Entering(const std::string& pid) const {
    return "echo " + pid + " >" + cpu_ + "/cgroup.procs; echo " + pid + " >" + memory_ +
           "/cgroup.procs";
  }

 private:
  static std::string NewName() {
    static int count = 0;
    return "/vmpulse-test-" + std::to_string(getpid()) + "-" + std::to_string(++count);
  }

  // Under v2, a group that has processes cannot pass controllers on.
  static std::string Base(const std::string& controller) {
    if (HasCgroupV2()) return "/sys/fs/cgroup";
    const std::string own = OutputOf(
        {"sed", "-En", "s/^[0-9]+:([^:]*,)?" + controller + "(,[^:]*)?://p", "/proc/self/cgroup"});
    const std::string mount = "/sys/fs/cgroup/" + controller;
    return access((mount + own).c_str(), F_OK) == 0 ? mount + own : mount;
  }

  static void Set(const std::string& path, const std::string& value) {
    EXPECT_TRUE(std::ofstream(path) << value << std::flush) << path;
  }

  std::string cpu_;
  std::string memory_;
};

using Cgroups = AgentTest;

TEST_P(Cgroups, AnAncestorsLimitsShowAndAThrottledSpinnerIsNamed) {
  REQUIRE_ROOT();
  const Cgroup outer;
  const Cgroup inner(&outer);
  REQUIRE(inner.Exists(), "the right to make control groups");
  outer.LimitMemory(2 * kGibibyte);
  inner.LimitMemory(3 * kGibibyte);
  ObservedJvm jvm(GetParam(), {.options = "app=work,stack_budget=50%,interval=100ms"});
  OutputOf({"sh", "-ec", inner.Entering(std::to_string(jvm.pid()))});
  jvm.Do("allocate 32 1");
  jvm.Do("Cpu.spin platform");
  outer.LimitCpu(15'000);

  // A busy machine may leave the JVM less than its quota, but not in every period.
  ASSERT_TRUE(Eventually([&] { return outer.ThrottledSeconds() > 0; }));
  const double throttled = outer.ThrottledSeconds();
  const double busy = jvm.ReadAfterPoll().Sum(kBusy, Spinner());
  EXPECT_TRUE(Reaches(jvm, kBusy, Spinner(), busy + 0.15)) << ShowThreads(jvm);
  // The first has the exporter's figures, and the second the agent's.
  for (const Samples& samples : {jvm.ReadAfterPoll(), jvm.ReadCopy()}) {
    EXPECT_EQ(samples.Number(kCpuLimit), 0.15);
    EXPECT_GE(samples.Number(kThrottled), throttled - 1e-6);
    EXPECT_LE(samples.Number(kThrottled), outer.ThrottledSeconds() + 1e-6);
    EXPECT_EQ(samples.Number(kMemoryLimit), 2 * kGibibyte);
    EXPECT_GT(samples.Number(kMemoryUsed), 16 << 20);
    EXPECT_LT(samples.Number(kMemoryUsed), 2 * kGibibyte);
  }
}

TEST_P(Cgroups, LimitsShowAcrossNamespacesAndAreNeverThoseOfTheExporter) {
  REQUIRE_ROOT();
  const Cgroup of_jvm;
  REQUIRE(of_jvm.Exists(), "the right to make control groups");
  of_jvm.LimitCpu(150'000);
  of_jvm.LimitMemory(2 * kGibibyte);
  // As in a container, only the process's own group is mounted, as the root.
  const std::string mounts =
      HasCgroupV2() ? "umount -l /sys/fs/cgroup; mount -t cgroup2 none /sys/fs/cgroup"
                    : "for name in cpu memory; do folder=$(realpath /sys/fs/cgroup/$name); "
                      "umount -l $folder; mount -t cgroup -o ${folder##*/} none $folder; done";
  const auto inside = [&mounts](const Cgroup& group) {
    return Prepared(group.Entering("$$")) + Command{"unshare", "--cgroup", "--mount"} +
           Prepared(mounts);
  };
  const Scratch segments;
  const Jvm jvm(inside(of_jvm) + QuickJava(jdk()) +
                Command{AgentFlag("probes=none,container,dir=" + segments.path())});
  ASSERT_TRUE(Eventually([&] { return ReadFolder(segments).Has("vmpulse_agent_info"); }));
  const Samples from_agent = ReadBytes(Contents(segments.Files().at(0)));
  EXPECT_EQ(from_agent.Number(kCpuLimit), 1.5);
  EXPECT_EQ(from_agent.Number(kMemoryLimit), 2 * kGibibyte);

  // The exporter reads only the JVM's own file: first from outside, and then from another
  // container.
  const Cgroup sibling;
  sibling.LimitCpu(50'000);
  sibling.LimitMemory(kGibibyte);
  for (const Command& prefix : {Command(), inside(sibling)}) {
    const Samples samples(OutputOf(prefix + Vmpulse({"dump", jvm.PerfDataPath()})) + "\n");
    EXPECT_EQ(samples.Number(kCpuLimit, jvm.labels()), 1.5);
    EXPECT_EQ(samples.Number(kMemoryLimit, jvm.labels()), 2 * kGibibyte);
    EXPECT_GT(samples.Number(kMemoryUsed, jvm.labels()), 1 << 20);
  }
}

FOR_SETUPS(Cgroups, {17}, {false});

}  // namespace
}  // namespace vmpulse::test
