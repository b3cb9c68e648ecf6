#include "bench/overhead.h"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <future>
#include <numeric>
#include <random>
#include <vector>

#include "bench/workload.h"
#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

// After the JVMs have changed, they take turns for this long before anything is measured.
constexpr double kSettlingSeconds = 0.5;
constexpr double kSecondsAfterAttach = 5;

constexpr double kWarmUpBatchSeconds = 0.5;
constexpr int kMostWarmUpBatches = 120;
constexpr double kWarmCompilerShare = 0.02;

// A JVM must have the same collector and threads on any machine. Its compiler threads must not come
// and go, which JDK 8 has no flag for, and no slice may pay for the first use of a page of its
// heap.
Command SteadyFlags() {
  return {"-XX:+UseG1GC", "-XX:+AlwaysPreTouch", "-XX:ActiveProcessorCount=2",
          "-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UseDynamicNumberOfCompilerThreads"};
}

// A JVM's cost is the CPU time of all its threads but the JIT compilers', because one late
// compilation can cost more than the agent does in a whole trial.
class MeasuredJvm {
 public:
  explicit MeasuredJvm(const Experiment& experiment, const Command& flags = {})
      : jvm_(experiment.workload, experiment.java + SteadyFlags() + flags),
        slice_size_(experiment.slice_size) {
    for (const auto& task :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/task", jvm_.pid()))) {
      if (Contents(task.path() / "comm").find(" CompilerThre") == std::string::npos) continue;
      compiler_clocks_.push_back(task.path() / "schedstat");
    }
  }

  // Runs the work until the JIT compilers take little of the CPU, twice in a row.
  void WarmUp() {
    for (int calm = 0, batches = 0; calm < 2 && batches < kMostWarmUpBatches; ++batches) {
      const double before = CompilerSeconds();
      double seconds = 0;
      while (seconds < kWarmUpBatchSeconds) seconds += jvm_.RunSlice();
      calm = CompilerSeconds() - before < kWarmCompilerShare * seconds ? calm + 1 : 0;
    }
  }

  double RunSlice() {
    const double before = CompilerSeconds();
    const double seconds = jvm_.RunSlice(slice_size_);
    return seconds - (CompilerSeconds() - before);
  }

  void Attach(const std::string& options) const { OutputOf(Vmpulse({"attach", pid(), options})); }

  [[nodiscard]] std::string pid() const { return std::to_string(jvm_.pid()); }

 private:
  [[nodiscard]] double CompilerSeconds() const {
    double nanoseconds = 0;
    for (const std::string& file : compiler_clocks_) nanoseconds += std::stod(Contents(file));
    return nanoseconds / 1e9;
  }

  Workload jvm_;
  double slice_size_;
  std::vector<std::string> compiler_clocks_;
};

using MeasuredJvms = std::vector<MeasuredJvm*>;

void WarmUpTogether(const MeasuredJvms& jvms) {
  std::vector<std::future<void>> warm_ups;
  warm_ups.reserve(jvms.size());
  for (MeasuredJvm* jvm : jvms) {
    warm_ups.push_back(std::async(std::launch::async, &MeasuredJvm::WarmUp, jvm));
  }
  for (std::future<void>& warm_up : warm_ups) warm_up.get();
}

// Confines some JVMs to the last core. While it exists, this thread and the threads that it starts
// run on the other cores, if there are any.
class Pinning {
 public:
  explicit Pinning(const MeasuredJvms& jvms) {
    sched_getaffinity(0, sizeof allowed_, &allowed_);
    if (jvms.empty()) return;
    size_t last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &allowed_)) --last;
    for (const MeasuredJvm* jvm : jvms) {
      OutputOf({"taskset", "--all-tasks", "--cpu-list", "--pid", std::to_string(last), jvm->pid()});
    }
    cpu_set_t others = allowed_;
    CPU_CLR(last, &others);
    if (CPU_COUNT(&others) > 0) sched_setaffinity(0, sizeof others, &others);
  }
  ~Pinning() { sched_setaffinity(0, sizeof allowed_, &allowed_); }
  Pinning(const Pinning&) = delete;
  Pinning& operator=(const Pinning&) = delete;

 private:
  cpu_set_t allowed_{};
};

// The JVMs take turns at short slices, so that the machine's changing speed affects them alike. The
// order is random, so that nothing periodic favours one. Returns the cost of each. It is a sum and
// not a median, because polls and collections fall in only a few slices.
std::vector<double> TakeTurns(const MeasuredJvms& jvms, double seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  std::mt19937 random(std::random_device{}());
  std::vector<size_t> order(jvms.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> costs(jvms.size());
  do {
    std::ranges::shuffle(order, random);
    for (const size_t i : order) costs[i] += jvms[i]->RunSlice();
  } while (std::chrono::steady_clock::now() < end);
  return costs;
}

std::vector<double> SettleAndMeasure(const MeasuredJvms& jvms, double seconds) {
  TakeTurns(jvms, kSettlingSeconds);
  return TakeTurns(jvms, seconds);
}

std::string OptionsOf(const Experiment& experiment, const Scratch& segments) {
  return "dir=" + segments.path() + "," + experiment.options;
}

}  // namespace

Trial CompareFromStartUp(const Experiment& experiment) {
  const Scratch segments("/dev/shm");
  MeasuredJvm first(experiment);
  MeasuredJvm observed(experiment, {AgentFlag(OptionsOf(experiment, segments))});
  MeasuredJvm last(experiment);
  const MeasuredJvms jvms = {&first, &observed, &last};
  WarmUpTogether(jvms);
  const Pinning pinning(experiment.is_pinned ? jvms : MeasuredJvms());
  const std::vector<double> costs = SettleAndMeasure(jvms, experiment.seconds);
  return {.ratio = costs[1] / std::sqrt(costs[0] * costs[2]), .control = costs[2] / costs[0]};
}

Trial CompareWholeRuns(const Experiment& experiment) {
  const Scratch segments("/dev/shm");
  const std::array<Command, 3> flags = {{{}, {AgentFlag(OptionsOf(experiment, segments))}, {}}};
  std::array<size_t, 3> order = {0, 1, 2};
  std::ranges::shuffle(order, std::mt19937(std::random_device{}()));
  std::array<double, 3> costs{};
  for (const size_t i : order) {
    Workload jvm(experiment.workload, experiment.java + flags[i]);
    jvm.RunSlice(experiment.slice_size);
    costs[i] = jvm.CpuSeconds();
  }
  return {.ratio = costs[1] / std::sqrt(costs[0] * costs[2]), .control = costs[2] / costs[0]};
}

Trial CompareByAttach(const Experiment& experiment) {
  const Scratch segments("/dev/shm");
  MeasuredJvm first(experiment);
  MeasuredJvm second(experiment);
  const MeasuredJvms jvms = {&first, &second};
  WarmUpTogether(jvms);
  const Pinning pinning(experiment.is_pinned ? jvms : MeasuredJvms());
  const auto measure = [&](double share_of_time) {
    const std::vector<double> costs = SettleAndMeasure(jvms, share_of_time * experiment.seconds);
    return costs[0] / costs[1];
  };
  // An attach makes the JVM discard some compiled code, which is not a lasting cost.
  const auto attach = [&](const MeasuredJvm& jvm) {
    jvm.Attach(OptionsOf(experiment, segments));
    TakeTurns(jvms, kSecondsAfterAttach);
  };
  const double in_neither = measure(0.25);
  attach(first);
  const double in_first = measure(0.5);
  attach(second);
  const double in_both = measure(0.25);
  return {.ratio = in_first / std::sqrt(in_neither * in_both), .control = in_both / in_neither};
}

}  // namespace vmpulse::test
