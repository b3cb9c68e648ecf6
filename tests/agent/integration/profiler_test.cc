// The agent beside async-profiler, whichever of the two comes first.
#include <sys/utsname.h>

#include <sstream>

#include "agent/integration/fixture.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;

std::string ProfilerPath() {
  utsname system{};
  uname(&system);
  const std::string folder = std::string(system.machine) == "aarch64" ? "linux-arm64" : "linux-x64";
  return CachePath("async-profiler-4.1/" + folder + "/libasyncProfiler.so");
}

// Returns the number of samples whose stack has the frame, in the profiler's collapsed format.
double SamplesWith(const std::string& frame, const std::string& profile) {
  double count = 0;
  std::istringstream lines(Contents(profile));
  for (std::string line; std::getline(lines, line);) {
    if (line.find(frame) != std::string::npos) count += std::stod(line.substr(line.rfind(' ')));
  }
  return count;
}

class Profiler : public AgentTest {
 protected:
  [[nodiscard]] std::string Flag(const std::string& options) const {
    return "-agentpath:" + ProfilerPath() + "=start,collapsed,file=" + profile_ + "," + options;
  }

  // Both must see every park.
  void ExpectBothSeeParks(ObservedJvm& jvm) const {
    jvm.Do("Contention.lock 20 plain");
    const double parks = jvm.Read().Sum("vmpulse_lock_parks_total");
    EXPECT_GE(parks, 20);
    ASSERT_EQ(jvm.Wait(), 0) << jvm.Errors();
    EXPECT_NEAR(SamplesWith("ReentrantLock$NonfairSync", profile_), parks, 2);
    EXPECT_THAT(jvm.Errors(), Not(HasSubstr("vmpulse:")));
  }

  Scratch scratch_;
  const std::string profile_ = scratch_ / "profile";
};

// The profiler's flag comes after the agent's, and before an attach.
TEST_P(Profiler, AndTheAgentBothSeeParks) {
  ObservedJvm jvm(GetParam(), {.flags = {Flag("event=lock,lock=0")}});
  ExpectBothSeeParks(jvm);
}

FOR_SETUPS(Profiler);

using AllocationProfiler = Profiler;

TEST_P(AllocationProfiler, GetsTheSampler) {
  ObservedJvm jvm(GetParam(), {.flags = {Flag("alloc=64k,live")}});
  jvm.Do("allocate 50 2");
  EXPECT_EQ(jvm.ReadAfterPoll().Text(kEnabled, Probe("allocation")), "0");
  ASSERT_EQ(jvm.Wait(), 0) << jvm.Errors();
  EXPECT_GT(SamplesWith("Subject.allocate", profile_), 100);
  EXPECT_THAT(jvm.Errors(), HasSubstr("another agent is sampling allocations"));
}

FOR_SETUPS(AllocationProfiler, {11, 17, 21, 25});

using ProfilerFirst = Profiler;

TEST_P(ProfilerFirst, AndTheAgentBothSeeParks) {
  ObservedJvm jvm(GetParam(), {.first_flags = {Flag("event=lock,lock=0")}});
  ExpectBothSeeParks(jvm);
}

FOR_SETUPS(ProfilerFirst, kUsualJdks, {false});

using ProfilerLater = Profiler;

TEST_P(ProfilerLater, BorrowsTheAllocationSampler) {
  ObservedJvm jvm(GetParam());
  const auto profiler = [&](const std::string& options) {
    const Result result =
        Jcmd(jdk(), jvm, {"JVMTI.agent_load", ProfilerPath(), '"' + options + '"'});
    EXPECT_THAT(result.output, HasSubstr("return code: 0")) << jvm.Errors();
  };
  const auto estimated = [&] { return jvm.Read().Sum("vmpulse_estimated_allocated_bytes_total"); };
  profiler("start,alloc=64k,live");
  const double before = estimated();
  jvm.Do("allocate 50 2");
  EXPECT_EQ(jvm.ReadAfterPoll().Text(kEnabled, Probe("allocation")), "0");
  EXPECT_EQ(estimated(), before);
  profiler("stop,collapsed,file=" + profile_);
  EXPECT_GT(SamplesWith("Subject.allocate", profile_), 100);

  EXPECT_EQ(jvm.ReadAfterPoll().Text(kEnabled, Probe("allocation")), "1");
  jvm.Do("allocate 500 1000");
  EXPECT_NEAR(estimated() - before, 500 << 20, 100 << 20);
}

FOR_SETUPS(ProfilerLater, {11, 17, 21, 25}, {false});

}  // namespace
}  // namespace vmpulse::test
