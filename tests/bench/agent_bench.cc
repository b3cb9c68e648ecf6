// What the agent costs a JVM. docs/performance.md has the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <optional>

#include "bench/overhead.h"
#include "bench/profile.h"
#include "bench/verdict.h"
#include "bench/workload.h"
#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"
#include "support/jvms/web_load.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr int kDefaultJdk = 17;
constexpr int kProfiledSlices = 160;

struct Target {
  const char* workload;
  int jdk;
  double ratio;
  const char* loading;  // "whole-run", "start-up" or "attach".
  bool is_pinned;
  double slice_size;
  double trial_seconds;
  double total_seconds;  // For all the trials, with their warm-ups.
};

// The virtual queue is a whole program of 100,000 requests.
constexpr auto kTargets = std::to_array<Target>({
    {"virtual_queue", 21, 1.15, "whole-run", false, 2, 0, 120},
    {"virtual_queue", 25, 1.15, "whole-run", false, 2, 0, 120},
    {"fair_pool", kDefaultJdk, 1.05, "attach", true, 0.25, 8, 80},
    {"tomcat", kDefaultJdk, 1.02, "attach", true, 0.125, 32, 400},
    {"h2", kDefaultJdk, 1.02, "attach", false, 0.25, 32, 400},
});

struct Plan {
  std::optional<int> jdk;
  std::optional<std::string> loading;
  std::optional<bool> is_pinned;
  double time_factor = 1;
  double slice_factor = 1;
  std::string options;
  std::vector<std::string> workloads = {"virtual_queue", "fair_pool", "tomcat", "h2"};
  std::vector<std::string> parts = {"total", "shares", "events", "threads"};
};

int JdkOf(const Plan& plan) { return plan.jdk.value_or(kDefaultJdk); }
Command Java(int jdk) { return {JavaOf(jdk), "-Xms512m", "-Xmx512m"}; }
Command Java(const Plan& plan) { return Java(JdkOf(plan)); }

// Runs trials while there is time for another, and at least two.
void MeasureTotal(const Plan& plan, const Target& target) {
  const int jdk = plan.jdk.value_or(target.jdk);
  const std::string loading = plan.loading.value_or(target.loading);
  const Experiment experiment{target.workload,
                              Java(jdk),
                              plan.options,
                              target.slice_size * plan.slice_factor,
                              target.trial_seconds * std::min(1.0, plan.time_factor),
                              plan.is_pinned.value_or(target.is_pinned)};
  fmt::print("{} on JDK {}{}, by the method {}:\n", target.workload, jdk,
             experiment.is_pinned ? " on one core" : "", loading);
  std::vector<double> ratios;
  std::vector<double> controls;
  const auto start = std::chrono::steady_clock::now();
  for (bool has_time = true; has_time || ratios.size() < 2;) {
    const Trial trial = loading == "attach"     ? CompareByAttach(experiment)
                        : loading == "start-up" ? CompareFromStartUp(experiment)
                                                : CompareWholeRuns(experiment);
    ratios.push_back(trial.ratio);
    controls.push_back(trial.control);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    fmt::print("  after {:3.0f} s: {:.4f}, control {:.4f}\n", spent.count(), trial.ratio,
               trial.control);
    has_time = spent.count() * (1 + 1 / static_cast<double>(ratios.size())) <=
               target.total_seconds * plan.time_factor;
  }
  const Estimate control = GeometricMean(controls);
  fmt::print("  CPU against no agent: {}\n", AtMost(GeometricMean(ratios), target.ratio));
  fmt::print("  A/A control: {:.3f}x ({:.3f} to {:.3f}){}\n", control.mean, control.low,
             control.high, control.low > 1 || control.high < 1 ? ": IT EXCLUDES 1" : "");
}

void MeasureTotals(const Plan& plan, const std::string& workload) {
  for (const Target& target : kTargets) {
    if (workload != target.workload) continue;
    MeasureTotal(plan, target);
    if (plan.jdk) break;  // A workload's other targets differ only in their JDK.
  }
}

void MeasureShares(const Plan& plan, const std::string& name) {
  const Scratch segments("/dev/shm");
  Workload jvm(name,
               Java(plan) + Command{AgentFlag("dir=" + segments.path() + "," + plan.options)});
  jvm.WarmUp();
  const Profile profile = ProfileAgent(jvm.pid(), [&] {
    for (int i = 0; i < kProfiledSlices; ++i) jvm.RunSlice();
  });
  const Samples samples = ReadFolder(segments);
  fmt::print("{} on JDK {}, shares of {} samples; {} of {} collections missed:\n", name,
             JdkOf(plan), profile.samples, samples.Sum("vmpulse_agent_missed_collections_total"),
             samples.Sum("jvm_gc_collection_seconds_count"));
  double total = 0;
  for (const auto& [probe, count] : profile.by_probe) {
    fmt::print("  {:20} {:.2f}%\n", probe, count / profile.samples * 100);
    total += count;
  }
  fmt::print("  {:20} {:.2f}%\n", "all", total / profile.samples * 100);
}

// Returns the CPU time that the JVM uses from one poll to the next.
double MillisecondsOfPoll(const ObservedJvm& jvm) {
  constexpr int kPolls = 100;
  const auto await_polls = [&jvm] {
    for (int i = 0; i < kPolls / 2; ++i) static_cast<void>(jvm.ReadAfterPoll());
  };
  await_polls();
  const double before = jvm.CpuSeconds();
  await_polls();
  return (jvm.CpuSeconds() - before) / kPolls * 1e3;
}

void MeasurePoll(const Plan& plan) {
  ObservedJvm jvm({JdkOf(plan)}, {.options = "interval=20ms"});
  WebLoad(jvm).Run(2000);
  fmt::print("  {:10} {:.2f} ms\n", "poll", MillisecondsOfPoll(jvm));
}

void MeasureManyThreads(const Plan& plan) {
  fmt::print("CPU for a poll of 5,000 threads on JDK {}, where the target is 15 ms:\n",
             JdkOf(plan));
  for (const char* probes :
       {"probes=none,thread_pools,busy_threads,thread_sites", "probes=default"}) {
    ObservedJvm jvm({JdkOf(plan)}, {.options = std::string("interval=100ms,") + probes});
    jvm.Do("Cpu.leak numbers 5000");
    fmt::print("  {:.1f} ms with {}\n", MillisecondsOfPoll(jvm), probes);
  }
}

void MeasureEvents(const Plan& plan) {
  constexpr int kEvents = 300'000;
  const Scratch segments("/dev/shm");
  Jvm bare(Java(plan));
  Jvm observed(Java(plan) + Command{AgentFlag("dir=" + segments.path() + "," + plan.options)});
  LoadNatives(bare);
  LoadNatives(observed);
  fmt::print("CPU for one event on JDK {}, without the agent and with it:\n", JdkOf(plan));
  for (const std::string event : {"exception", "handle", "park", "remount"}) {
    if (event == "remount" && JdkOf(plan) < 21) continue;
    std::map<Jvm*, std::vector<double>> nanoseconds;
    for (int i = 0; i < 30; ++i) {
      Jvm& jvm = i % 2 == 0 ? bare : observed;
      const double before = jvm.CpuSeconds();
      jvm.Do(fmt::format("Micro.{} {}", event, kEvents));
      nanoseconds[&jvm].push_back((jvm.CpuSeconds() - before) / kEvents * 1e9);
    }
    fmt::print("  {:10} {:.0f} ns, {:.0f} ns\n", event, Median(nanoseconds[&bare]),
               Median(nanoseconds[&observed]));
  }
  MeasurePoll(plan);
}

int Run(int argc, char** argv) {
  Plan plan;
  CLI::App app("What the agent costs a JVM.");
  app.option_defaults()->always_capture_default();
  app.add_option("--jdk", plan.jdk, "Instead of each workload's own");
  app.add_option("--loading", plan.loading, "Instead of each workload's own method")
      ->check(CLI::IsMember({"whole-run", "start-up", "attach"}));
  app.add_option("--pin", plan.is_pinned, "Whether the JVMs of a total are confined to one core");
  app.add_option("--time", plan.time_factor, "Multiplies the time that each total takes")
      ->check(CLI::PositiveNumber);
  app.add_option("--slice", plan.slice_factor, "Multiplies the length of the slices of a total")
      ->check(CLI::PositiveNumber);
  app.add_option("--options", plan.options, "The agent's");
  app.add_option("--workloads", plan.workloads)->check(CLI::IsMember(Plan().workloads));
  app.add_option("--parts", plan.parts)->check(CLI::IsMember(Plan().parts));
  CLI11_PARSE(app, argc, argv);

  setlinebuf(stdout);
  for (const std::string& part : plan.parts) {
    if (part == "events") MeasureEvents(plan);
    if (part == "threads") MeasureManyThreads(plan);
    for (const std::string& name : plan.workloads) {
      if (name == "virtual_queue" && plan.jdk.value_or(21) < 21) continue;
      if (part == "shares" && (name == "h2" || name == "tomcat")) MeasureShares(plan, name);
      if (part == "total") MeasureTotals(plan, name);
    }
  }
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) { return vmpulse::test::Run(argc, argv); }
