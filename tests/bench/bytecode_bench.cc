// What counting bytecodes costs, beside JaCoCo. docs/performance.md has the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <deque>
#include <filesystem>

#include "bench/statistics.h"
#include "bench/workload.h"
#include "support/observed_jvm.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

struct Plan {
  int jdk = 17;
  int groups = 5;
  int slices = 40;
};

struct Variant {
  const char* title;
  std::string flag;
  const char* target;
  std::vector<double> ratios;
};

// Each JVM compiles its code a little differently, so a group of JVMs is the unit of the interval.
void MeasureH2(const Plan& plan) {
  const Scratch segments("/dev/shm");
  const auto agent = [&segments](const std::string& packages) {
    return AgentFlag("probes=none,dir=" + segments.path() + ",bytecode=" + packages);
  };
  std::vector<Variant> variants = {
      {"no agent", "-Dnothing", ""},
      {"all of H2 counted", agent("org.h2"), "; target 1.9x"},
      {"JaCoCo", "-javaagent:" + Jar("org.jacoco.agent-runtime") + "=output=none,includes=org.h2.*",
       ""},
      {"another package counted", agent("org.example"), "; target 1x"}};
  for (int group = 0; group < plan.groups; ++group) {
    std::deque<Workload> jvms;
    for (const Variant& variant : variants) {
      jvms.emplace_back("h2", Command{JavaOf(plan.jdk), "-Xms512m", "-Xmx512m", variant.flag})
          .WarmUp();
    }
    // From the first slice to the last, so that what is polled meanwhile counts.
    std::vector<double> seconds;
    for (const Workload& jvm : jvms) seconds.push_back(-jvm.CpuSeconds());
    for (size_t slice = 0; std::cmp_less(slice, plan.slices); ++slice) {
      for (size_t i = 0; i < jvms.size(); ++i) jvms[(slice + i) % jvms.size()].RunSlice();
    }
    for (size_t i = 0; i < jvms.size(); ++i) {
      seconds[i] += jvms[i].CpuSeconds();
      variants[i].ratios.push_back(seconds[i] / seconds[0]);
    }
  }
  for (const Variant& variant : std::span(variants).subspan(1)) {
    const Estimate ratio = GeometricMean(variant.ratios);
    fmt::print("{}: {:.2f}x CPU ({:.2f} to {:.2f}){}\n  groups: {:.2f}\n", variant.title,
               ratio.mean, ratio.low, ratio.high, variant.target, fmt::join(variant.ratios, " "));
  }
}

double PollerSeconds(pid_t pid) {
  for (const auto& task : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid))) {
    if (Contents(task.path() / "comm") != "vmpulse\n") continue;
    return std::stod(Contents(task.path() / "schedstat")) / 1e9;
  }
  throw std::runtime_error("the agent has no thread");
}

// Threads run all the methods again and again, so that each poll has news of every one.
void MeasurePublication(const Plan& plan, int threads) {
  constexpr int kPolls = 20;
  ObservedJvm jvm({plan.jdk}, {.options = "probes=none,interval=500ms,bytecode=counted"});
  jvm.Do("Counted.load 1 667");
  jvm.Do(fmt::format("Counted.start platform {} 1000000 random 1", threads));
  const double methods = jvm.ReadAfterPoll().Sum("vmpulse_agent_rewritten_methods_total");
  static_cast<void>(jvm.ReadAfterPoll());
  const double before = PollerSeconds(jvm.pid());
  for (int i = 0; i < kPolls / 2; ++i) static_cast<void>(jvm.ReadAfterPoll());
  const double milliseconds = (PollerSeconds(jvm.pid()) - before) / kPolls * 1e3;
  fmt::print("Publishing {} methods of {} threads: {:.1f} ms, {:.2f} for each; target 10\n",
             methods, threads, milliseconds, milliseconds / threads);
}

int Run(int argc, char** argv) {
  Plan plan;
  CLI::App app("What counting bytecodes costs.");
  app.option_defaults()->always_capture_default();
  app.add_option("--jdk", plan.jdk);
  app.add_option("--groups", plan.groups, "Groups of JVMs")->check(CLI::Range(2, 1000));
  app.add_option("--slices", plan.slices, "Slices measured")->check(CLI::Range(1, 100'000));
  CLI11_PARSE(app, argc, argv);

  setlinebuf(stdout);
  fmt::print("Counting bytecodes on JDK {}\n", plan.jdk);
  for (const int threads : {1, 8}) MeasurePublication(plan, threads);
  MeasureH2(plan);
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) { return vmpulse::test::Run(argc, argv); }
