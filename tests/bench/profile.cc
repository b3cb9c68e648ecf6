#include "bench/profile.h"

#include <array>
#include <csignal>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "support/child.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

// Of the frames with one of these in their name, the innermost decides. An empty probe is the JDK's
// own work, which a wrapper has passed on.
constexpr auto kMarks = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Unsafe_Park", ""},
    {"JVM_FillInStackTrace", ""},
    {"WaitTimer::Walk", "stacks in events"},
    {"Waits::Tick", "ticks and their samples"},
    {"JvmtiExport::post_monitor_", "monitors"},
    {"ParkHook::", "parks"},
    {"ExceptionsProbe::Wrapped", "exceptions"},
    {"ExceptionSitesProbe::", "exception_sites"},
    {"PlacedSamples::", "allocation_sites, live_heap"},
    {"LiveHeapProbe::", "allocation_sites, live_heap"},
    {"JniProbe::", "jni"},
    {"GcProbe::", "gc"},
    {"JvmtiExport::post_garbage", "gc"},
    {"PoolAllocationProbe::", "pool_allocation"},
    {"post_sampled_object_alloc", "allocation"},
    {"ObjectAllocEventCollector", "allocation"},
    {"ThreadHeapSampler", "allocation"},
});

// A sample is its thread's name, then a line for each frame.
std::string_view ProbeOf(std::string_view sample) {
  size_t innermost = std::string_view::npos;
  std::string_view probe =
      sample.find("vmpulse") == std::string_view::npos ? "" : "polls and the rest";
  for (const auto& [mark, name] : kMarks) {
    if (const size_t place = sample.find(mark); place < innermost) {
      innermost = place;
      probe = name;
    }
  }
  return probe;
}

}  // namespace

Profile ProfileAgent(pid_t pid, const std::function<void()>& work) {
  const Scratch scratch;
  const std::string data = scratch / "perf.data";
  Child perf(Command{"perf", "record", "--event=cpu-clock", "--freq=2000", "-g", "--no-buildid",
                     "--output=" + data, "--pid=" + std::to_string(pid)});
  work();
  perf.Signal(SIGINT);
  perf.Wait();

  Profile profile;
  std::istringstream lines(
      Execute({"perf", "script", "--input=" + data, "--fields=comm,ip,sym", "--no-inline"}).output);
  std::string sample;
  for (std::string line; std::getline(lines, line);) {
    sample += line + "\n";
    if (!line.empty()) continue;
    ++profile.samples;
    if (const std::string_view probe = ProbeOf(sample); !probe.empty())
      ++profile.by_probe[std::string(probe)];
    sample.clear();
  }
  if (profile.samples == 0) throw std::runtime_error("perf took no samples: " + perf.Errors());
  return profile;
}

}  // namespace vmpulse::test
