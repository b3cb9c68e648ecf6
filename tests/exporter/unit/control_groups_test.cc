// The reader of control groups, on files that are laid out as the kernel's documentation says.
#include "common/control_groups.h"

#include <gtest/gtest.h>

#include <string>

#include "support/scratch.h"

namespace vmpulse::test {
namespace {

class CgroupFiles : public testing::Test {
 protected:
  // Mounts the group `root` on a folder whose name needs an escape.
  void Mount(const std::string& root, const std::string& type = "cgroup2 cgroup2 rw") const {
    files_.Write("mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 " + root + " " +
                                  files_.path() + "/c\\040g rw,nosuid shared:4 - " + type + "\n");
  }
  void Join(const std::string& lines) const { files_.Write("cgroup", lines + "\n"); }
  void Put(const std::string& path, const std::string& text) const {
    files_.Write("c g/" + path, text + "\n");
  }
  void PutV2(const std::string& group, const std::string& cpu, const std::string& memory,
             int number) const {
    const std::string digits = std::to_string(number);
    Put(group + "/cpu.max", cpu);
    Put(group + "/cpu.stat", "usage_usec 9\nnr_throttled 9\nthrottled_usec " + digits + "000000");
    Put(group + "/memory.max", memory);
    Put(group + "/memory.current", digits + "00");
    Put(group + "/memory.stat", "anon 9\nactive_file 9\ninactive_file " + digits + "0");
  }

  // Returns the CPU limit, the throttled seconds, the memory limit and the memory in use.
  std::string Read() {
    const auto [cores, throttled, limit, used] = groups_.Read();
    std::string text;
    for (const auto& figure : {cores, throttled, limit, used})
      text += (figure ? testing::PrintToString(*figure) : "none") + ";";
    return text;
  }

 private:
  Scratch files_;
  ControlGroups groups_{files_ / "cgroup",
                        {{files_ / "mountinfo", ControlGroups::View::Own().open_file}}};
};

TEST_F(CgroupFiles, EachFigureIsOfTheAncestorWithTheTightestLimit) {
  Mount("/");
  Join("0::/pods/pod/app/leaf");
  PutV2("pods", "max 100000", "1000", 7);
  PutV2("pods/pod", "25000 50000", "max", 5);
  PutV2("pods/pod/app", "200000 100000", "2000", 3);
  Put("pods/pod/app/leaf/cpu.stat", "usage_usec 9");
  EXPECT_EQ(Read(), "0.5;5;1000;630;");
}

TEST_F(CgroupFiles, WithoutALimitThereIsNoFigure) {
  Mount("/");
  Join("0::/app");
  PutV2("app", "max 100000", "max", 3);
  EXPECT_EQ(Read(), "none;none;none;none;");
}

TEST_F(CgroupFiles, InANamespaceTheRootIsTheContainerAndOtherGroupsAreOutOfReach) {
  Mount("/");
  PutV2(".", "150000 100000", "1000", 3);
  PutV2("../other", "50000 100000", "500", 1);
  Join("0::/../other");
  EXPECT_EQ(Read(), "none;none;none;none;");
  Join("0::/");
  EXPECT_EQ(Read(), "1.5;3;1000;270;");
}

TEST_F(CgroupFiles, AMountOfOneGroupServesOnlyThatGroupAndThoseBelowIt) {
  Mount("/docker/abc");
  PutV2(".", "150000 100000", "1000", 3);
  Join("0::/docker/abcd");
  EXPECT_EQ(Read(), "none;none;none;none;");
  Join("0::/docker/abc/init");
  EXPECT_EQ(Read(), "1.5;3;1000;270;");
}

TEST_F(CgroupFiles, ThrottledTimeNeitherFallsNorJumpsWhenTheProcessMoves) {
  Mount("/");
  PutV2("a", "100000 100000", "max", 5);
  PutV2("b", "200000 100000", "max", 900);
  Join("0::/a");
  EXPECT_EQ(Read(), "1;5;none;none;");
  Join("0::/b");
  EXPECT_EQ(Read(), "2;5;none;none;");
  PutV2("b", "200000 100000", "max", 902);
  EXPECT_EQ(Read(), "2;7;none;none;");
  Join("0::/");
  EXPECT_EQ(Read(), "none;7;none;none;");
}

TEST_F(CgroupFiles, V1HasItsOwnFilesAndTellsAHiddenAncestorsMemoryLimit) {
  Mount("/", "cgroup cgroup rw,cpu,cpuacct,memory");
  Join("5:cpuset:/other\n4:cpu,cpuacct,memory:/app\n0::/other");
  const std::string none = "9223372036854771712";
  Put("app/cpu.cfs_quota_us", "-1");
  Put("app/cpu.cfs_period_us", "100000");
  Put("app/cpu.stat", "nr_periods 9\nthrottled_time 2500000000");
  Put("app/memory.limit_in_bytes", none);
  Put("app/memory.usage_in_bytes", "700");
  Put("app/memory.stat", "hierarchical_memory_limit " + none + "\ntotal_inactive_file 200");
  EXPECT_EQ(Read(), "none;none;none;none;");
  Put("app/cpu.cfs_quota_us", "50000");
  Put("app/memory.stat", "inactive_file 9\nhierarchical_memory_limit 900\ntotal_inactive_file 200");
  EXPECT_EQ(Read(), "0.5;2.5;900;500;");
}

}  // namespace
}  // namespace vmpulse::test
