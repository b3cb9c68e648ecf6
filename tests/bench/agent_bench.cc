// What the agent costs a JVM. docs/performance.md has the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "bench/profile.h"
#include "bench/verdict.h"
#include "bench/workload.h"
#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"
#include "support/jvms/web_load.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr double kTarget = 1.03;

struct Plan {
  int jdk = 17;
  int pairs = 8;

  int slices = 80;
  int switches = 400;
  std::string options;
  std::vector<std::string> workloads = {"h2", "tomcat"};
  std::vector<std::string> parts = {"total", "switching", "shares", "events"};
};

Command Java(const Plan& plan) { return {JavaOf(plan.jdk), "-Xms512m", "-Xmx512m"}; }

void Switch(const Jvm& jvm, const std::string& options) {
  const Result result = Execute(Vmpulse({"attach", std::to_string(jvm.pid()), options}));
  if (result.status != 0) throw std::runtime_error(result.errors);
}

void PrintVerdict(const std::string& what, const Estimate& ratio) {
  fmt::print("{}: CPU {}\n", what, AtMost(ratio, kTarget));
}

// Each JVM compiles its code a little differently, so the confidence interval is over pairs of
// JVMs.
void MeasureTotal(const Plan& plan, const std::string& name) {
  std::vector<double> ratios;
  for (int pair = 0; pair < plan.pairs; ++pair) {
    const Scratch segments("/dev/shm");
    Workload bare(name, Java(plan));
    Workload observed(
        name, Java(plan) + Command{AgentFlag("dir=" + segments.path() + "," + plan.options)});
    const auto run = [&](int slices) {
      const double bare_before = bare.CpuSeconds();
      const double observed_before = observed.CpuSeconds();
      for (int i = 0; i < 2 * slices; ++i)
        (((i + 1) / 2 + pair) % 2 == 0 ? bare : observed).RunSlice();
      return (observed.CpuSeconds() - observed_before) / (bare.CpuSeconds() - bare_before);
    };
    bare.WarmUp();
    observed.WarmUp();
    run(5);
    ratios.push_back(run(plan.slices));
  }
  PrintVerdict(name + ", a JVM with the agent against one without", GeometricMean(ratios));
  fmt::print("  pairs: {:.3f}\n", fmt::join(ratios, " "));
}

// One JVM, whose probes are switched between slices, so that both sides run the same compiled code.
// An attach makes the polled probes poll at once, so only the profile measures those.
void MeasureSwitching(const Plan& plan, const std::string& name) {
  const Scratch segments("/dev/shm");
  Workload jvm(name, Java(plan) + Command{AgentFlag("dir=" + segments.path())});
  jvm.WarmUp();
  const auto run = [&jvm](bool is_on) {
    Switch(jvm, is_on ? "probes=default,beans=off,deadlocks=off,native_memory=off,process=off"
                      : "probes=none");
    return jvm.RunSlice();
  };
  std::vector<double> ratios;
  for (int pair = 0; pair < plan.switches; ++pair) {
    const bool is_on_first = pair % 2 == 0;
    const double first = run(is_on_first);
    const double second = run(!is_on_first);
    ratios.push_back(is_on_first ? first / second : second / first);
  }
  PrintVerdict(name + ", probes on against off", GeometricMean(ratios));
}

void MeasureShares(const Plan& plan, const std::string& name) {
  const Scratch segments("/dev/shm");
  Workload jvm(name,
               Java(plan) + Command{AgentFlag("dir=" + segments.path() + "," + plan.options)});
  jvm.WarmUp();
  const Profile profile = ProfileAgent(jvm.pid(), [&] {
    for (int i = 0; i < 2 * plan.slices; ++i) jvm.RunSlice();
  });
  const Samples samples = ReadFolder(segments);
  fmt::print("{}, shares of {} samples; {} of {} collections missed:\n", name, profile.samples,
             samples.Sum("vmpulse_agent_missed_collections_total"),
             samples.Sum("jvm_gc_collection_seconds_count"));
  double total = 0;
  for (const auto& [probe, count] : profile.by_probe) {
    fmt::print("  {:20} {:.2f}%\n", probe, count / profile.samples * 100);
    total += count;
  }
  fmt::print("  {:20} {:.2f}%\n", "all", total / profile.samples * 100);
}

void MeasurePoll(const Plan& plan) {
  constexpr int kPolls = 100;
  ObservedJvm jvm({plan.jdk}, {.options = "interval=20ms"});
  WebLoad(jvm).Run(2000);
  const auto await_polls = [&jvm] {
    for (int i = 0; i < kPolls / 2; ++i) static_cast<void>(jvm.ReadAfterPoll());
  };
  await_polls();
  const double before = jvm.CpuSeconds();
  await_polls();
  fmt::print("  {:10} {:.2f} ms\n", "poll", (jvm.CpuSeconds() - before) / kPolls * 1e3);
}

void MeasureEvents(const Plan& plan) {
  constexpr int kEvents = 300'000;
  const Scratch segments("/dev/shm");
  Jvm bare(Java(plan));
  Jvm observed(Java(plan) + Command{AgentFlag("dir=" + segments.path() + "," + plan.options)});
  LoadNatives(bare);
  LoadNatives(observed);
  fmt::print("CPU for one event, without the agent and with it:\n");
  for (const std::string event : {"exception", "handle", "park", "remount"}) {
    if (event == "remount" && plan.jdk < 21) continue;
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
  app.add_option("--jdk", plan.jdk);
  app.add_option("--pairs", plan.pairs, "Pairs of JVMs")->check(CLI::Range(2, 1000));

  app.add_option("--slices", plan.slices, "Slices measured")->check(CLI::Range(1, 100'000));
  app.add_option("--switches", plan.switches, "Pairs of slices, for switching")
      ->check(CLI::Range(2, 100'000));
  app.add_option("--options", plan.options, "The agent's, except for switching");
  app.add_option("--workloads", plan.workloads)->check(CLI::IsMember(Plan().workloads));
  app.add_option("--parts", plan.parts)->check(CLI::IsMember(Plan().parts));
  CLI11_PARSE(app, argc, argv);

  setlinebuf(stdout);
  fmt::print("The agent on JDK {}\n", plan.jdk);
  for (const std::string& part : plan.parts) {
    if (part == "events") MeasureEvents(plan);
    for (const std::string& name : plan.workloads) {
      if (part == "total") MeasureTotal(plan, name);
      if (part == "switching") MeasureSwitching(plan, name);
      if (part == "shares") MeasureShares(plan, name);
    }
  }
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) { return vmpulse::test::Run(argc, argv); }
