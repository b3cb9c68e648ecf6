// Three VMs that no fault in another may disturb: a live one, a dead one and a JVM.
#ifndef VMPULSE_TESTS_EXPORTER_FAULTS_FIXTURE_H_
#define VMPULSE_TESTS_EXPORTER_FAULTS_FIXTURE_H_

#include <fcntl.h>
#include <gmock/gmock.h>

#include <string>
#include <vmpulse/vmpulse.hpp>

#include "support/expectations.h"
#include "support/exporter.h"
#include "support/segments/forked_vm.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {

class BesideGoodVms : public testing::Test {
 protected:
  static constexpr size_t kGoodVms = 3;

  BesideGoodVms() {
    live_.AwaitPause();
    segments_.Write("good", segment_);
    tmp_.Write("hsperfdata_app/1", perfdata_);
  }

  // Called in a VM. It prints the path of its segment.
  static void CountAndPause(const char* name) {
    ASSERT_EQ(vmpulse_init(name), 0);
    DeclareCounter("calls_total", "Calls made.").With().Add(42);
    std::puts(vmpulse_segment_path());
    Pause();
  }

  [[nodiscard]] Command Flags() const { return Searching(segments_.path(), tmp_.path()); }

  static void ExpectGoodOnesServed(const Samples& samples) {
    EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "live"}}), "1");
    EXPECT_EQ(samples.Text("calls_total", {{"vm", "live"}}), "42");
    EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "fixture"}}), "0");
    EXPECT_EQ(samples.Text("vmpulse_safepoints_total", {{"pid", "1"}}), "7");
  }

  static void ExpectLoggedOnce(const Exporter& exporter, const std::string& text) {
    EXPECT_EQ(Occurrences(exporter.Errors(), text), 1) << text << "\n" << exporter.Errors();
  }

  const std::string segment_ = Contents(Fixture("segment-v1.vmpulse"));
  const std::string perfdata_ = Contents(Fixture("jdk17-g1.perfdata"));
  Scratch segments_{"/dev/shm"};
  Scratch tmp_{"/dev/shm"};
  ForkedVm live_{segments_.path(), [] { CountAndPause("live"); }};
};

// A prefix that runs the rest of the command with 256 MiB of memory, beyond the stacks of the
// server's threads.
inline const Command kMemoryCap = {"prlimit", "--data=335544320"};

// Locks a hand-made segment, so that its VM counts as alive until the result is closed.
inline UniqueFd HoldAsWriter(const std::string& path) {
  UniqueFd fd(open(path.c_str(), O_RDWR));
  struct flock lock{};
  lock.l_type = F_WRLCK;
  EXPECT_EQ(fcntl(fd.get(), F_OFD_SETLK, &lock), 0) << path;
  return fd;
}

// One family, with that many series.
inline HandMadeSegment ManySeries(const std::string& name, uint32_t pid, uint32_t count) {
  HandMadeSegment segment(name, pid);
  segment.Family(HandMadeSegment::kCounter, "many_total", {"n"});
  for (uint32_t i = 0; i < count; ++i) segment.Series(0, i, {std::to_string(i)});
  return segment.Cells(0, std::vector<uint64_t>(count, 1));
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_EXPORTER_FAULTS_FIXTURE_H_
