// The example VM, dormant and awake, beside its build with the compile-time switch. Each round runs
// all three, in an order that rotates, and takes the CPU time of the whole process.
#include <fmt/format.h>
#include <sys/resource.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "bench/statistics.h"
#include "support/child.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

constexpr size_t kRounds = 200;
constexpr double kTarget = 1.02;

enum Variant { kDisabled, kDormant, kAwake, kVariants };

double CpuSecondsOfChildren() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double Time(size_t variant, const Command& arguments) {
  const Scratch segments("/dev/shm");
  const Command vm = {"env", variant == kAwake ? "VMPULSE_ENABLE=1" : "--unset=VMPULSE_ENABLE",
                      "VMPULSE_DIR=" + segments.path(),
                      BuildPath(variant == kDisabled ? "bin/vmpulse-example-vm-disabled"
                                                     : "bin/vmpulse-example-vm")};
  const double before = CpuSecondsOfChildren();
  const Result result = Execute(vm + arguments);
  if (result.status != 0 || segments.Files().size() != (variant == kAwake ? 1 : 0)) {
    throw std::runtime_error("the VM did not run as asked: " + result.errors);
  }
  return CpuSecondsOfChildren() - before;
}

void Measure(const char* title, const std::string& program, const Command& integers) {
  const Command arguments = Command{BuildPath("programs/" + program)} + integers;
  std::vector<double> seconds;
  std::vector<double> dormant_ratios;
  std::vector<double> awake_ratios;
  for (size_t round = 0; round < kRounds; ++round) {
    std::array<double, kVariants> times{};
    for (size_t i = round; i < round + kVariants; ++i) {
      times[i % kVariants] = Time(i % kVariants, arguments);
    }
    seconds.push_back(times[kDisabled]);
    dormant_ratios.push_back(times[kDormant] / times[kDisabled]);
    awake_ratios.push_back(times[kAwake] / times[kDisabled]);
  }

  const Estimate dormant = GeometricMean(dormant_ratios);
  const Estimate awake = GeometricMean(awake_ratios);
  fmt::print("{} ({} {}): {:.0f} ms when disabled\n", title, program, fmt::join(integers, " "),
             Median(seconds) * 1e3);
  fmt::print("  dormant {:.3f}x ({:.3f} to {:.3f}); target {}x: {}\n", dormant.mean, dormant.low,
             dormant.high, kTarget, dormant.mean <= kTarget ? "met" : "MISSED");
  fmt::print("  awake {:.2f}x ({:.2f} to {:.2f})\n", awake.mean, awake.low, awake.high);
}

}  // namespace
}  // namespace vmpulse::test

int main() {
  using vmpulse::test::Measure;
  Measure("Arithmetic", "squares.vasm", {"4000000"});
  Measure("Calls", "fib.vasm", {"30"});
  Measure("Locks", "locks.vasm", {"1000000"});
  Measure("Allocation and collection", "list.vasm", {"700", "1000"});
  return 0;
}
