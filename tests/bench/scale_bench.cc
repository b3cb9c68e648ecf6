// How the real binary's costs grow with the number of VMs, and of threads in one VM.
#include <fmt/format.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <latch>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "bench/fetch.h"
#include "bench/series.h"
#include "bench/verdict.h"
#include "support/exporter.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

constexpr int kRounds = 10;

// For each quantity that was measured, its value in each round.
using Costs = std::map<std::string, std::vector<double>>;

// Every thread adds to every series, and then stays, as does the VM until it is killed.
int RunVm(const Scratch& segments, const std::string& name, Shape shape, int thread_count) {
  setenv("VMPULSE_DIR", segments.path().c_str(), 1);
  if (vmpulse_init(name.c_str()) != 0) return 1;
  std::latch counted(thread_count);
  for (int i = 0; i < thread_count; ++i) {
    std::thread([&] {
      FillSegment(shape);
      counted.count_down();
      pause();
    }).detach();
  }
  counted.wait();
  dprintf(STDOUT_FILENO, "counted\n");
  return pause();
}

// Goes on as process 1 of a new PID namespace, as a VM in a container is.
void BecomeProcessOne() {
  if (unshare(CLONE_NEWPID) != 0) {
    perror("a PID namespace needs root");
    _exit(1);
  }
  if (fork() != 0) _exit(pause());
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

// A set of VMs, which keep running while exporters are started and stopped.
class Fleet {
 public:
  Fleet(int vms, int threads, Shape shape, bool is_contained = false) : threads_(threads) {
    for (int i = 0; i < vms; ++i) {
      vms_.emplace_back([&] {
        if (is_contained) BecomeProcessOne();
        return RunVm(segments_, fmt::format("bench-{}", i), shape, threads);
      });
    }
    for (Child& vm : vms_) vm.ReadUntil("counted\n");
  }

  void RunRound() {
    Exporter exporter(Searching(segments_.path(), segments_.path()));
    costs_["ms of CPU to start, and find them"].push_back(exporter.CpuSeconds() * 1e3);
    const int port = PortOf(exporter.address());
    Fetch(port, Encoding::kPlain);
    costs_["ms of CPU for a scrape"].push_back(CpuPerScrape(exporter, port, Encoding::kPlain) *
                                               1e3);
    costs_["MiB at the exporter's peak"].push_back(exporter.Mebibytes("VmHWM"));
    double bytes = 0;
    for (const auto& file : segments_.Files()) {
      bytes += static_cast<double>(std::filesystem::file_size(file));
    }
    costs_["MiB of segments"].push_back(bytes / (1 << 20));

    const Samples first(exporter.Get("/metrics?name[]=bench_family_0_events_total").body);
    const Labels second_series = {{"class", "com.example.service.Class0"}, {"path", "slow"}};
    if (first.Sum("bench_family_0_events_total", second_series) !=
        104729.0 * threads_ * static_cast<double>(vms_.size())) {
      throw std::runtime_error("a scrape lacks counts\n" + exporter.Errors());
    }
  }

  [[nodiscard]] const Costs& costs() const { return costs_; }

 private:
  Scratch segments_{"/dev/shm"};
  int threads_;
  std::deque<Child> vms_;
  Costs costs_;
};

// Each fleet is ten times the one before. They end afterwards.
void Compare(const char* what, std::map<int, Fleet>& fleets) {
  for (int round = 0; round < kRounds; ++round) {
    for (auto& [size, fleet] : fleets) fleet.RunRound();
  }
  for (const auto& [size, fleet] : fleets) {
    fmt::print("{} {}\n", size, what);
    const auto tenth = fleets.find(size / 10);
    for (const auto& [name, values] : fleet.costs()) {
      fmt::print("  {:.2f} {}", Median(values), name);
      if (tenth != fleets.end()) {
        fmt::print(": grew by {}", AtMost(Ratio(values, tenth->second.costs().at(name)), kLinear));
      }
      fmt::print("\n");
    }
  }
  fleets.clear();
}

void Run() {
  setlinebuf(stdout);
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;  // three for each child
  setrlimit(RLIMIT_NOFILE, &descriptors);

  std::map<int, Fleet> fleets;
  for (const int vms : {10, 100, 1000}) fleets.try_emplace(vms, vms, 1, Shape{20, 10});
  Compare("VMs of 200 series", fleets);
  for (const int threads : {1, 10, 100, 1000})
    fleets.try_emplace(threads, 1, threads, Shape{20, 50});
  Compare("threads that each add to 1,000 series", fleets);
  for (const int vms : {10, 100, 1000}) fleets.try_emplace(vms, vms, 1, Shape{20, 10}, true);
  Compare("VMs of 200 series, each process 1 of a PID namespace", fleets);
}

}  // namespace
}  // namespace vmpulse::test

int main() { vmpulse::test::Run(); }
