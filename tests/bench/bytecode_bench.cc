// What counting bytecodes costs, beside JaCoCo. docs/performance.md has the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <deque>
#include <filesystem>
#include <set>
#include <thread>

#include "bench/statistics.h"
#include "bench/workload.h"
#include "support/jvms/observed_jvm.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

struct Plan {
  int jdk = 17;
  int groups = 5;
  int slices = 40;
  std::set<std::string> parts = {"publication", "h2"};
};

struct Variant {
  const char* title;
  std::string flag;
  const char* target;
  std::vector<double> ratios;
};

// Each JVM compiles its code a little differently, so the confidence interval is over groups of
// JVMs.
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
    // Measured from the first slice to the last, so that the polls between them are included.
    std::vector<double> seconds;
    seconds.reserve(jvms.size());
    for (const Workload& jvm : jvms) seconds.push_back(-jvm.CpuSeconds());
    for (size_t slice = 0; std::cmp_less(slice, plan.slices); ++slice) {
      for (size_t i = 0; i < jvms.size(); ++i) jvms[(slice + i) % jvms.size()].RunSlice();
    }
    for (size_t i = 0; i < jvms.size(); ++i) {
      seconds[i] += jvms[i].CpuSeconds();
      variants[i].ratios.push_back(seconds[i] / seconds[0]);
      if (i > 0) fmt::print("  {}: {:.2f}x\n", variants[i].title, variants[i].ratios.back());
    }
  }
  for (const Variant& variant : std::span(variants).subspan(1)) {
    const Estimate ratio = GeometricMean(variant.ratios);
    fmt::print("{}: {:.2f}x CPU ({:.2f} to {:.2f}){}\n", variant.title, ratio.mean, ratio.low,
               ratio.high, variant.target);
  }
}

double PollerSeconds(pid_t pid) {
  for (const auto& task : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid))) {
    if (Contents(task.path() / "comm") != "vmpulse\n") continue;
    return std::stod(Contents(task.path() / "schedstat")) / 1e9;
  }
  throw std::runtime_error("the agent has no thread");
}

void PrintPublication(const std::string& title, ObservedJvm& jvm, int threads,
                      const std::function<void()>& work) {
  constexpr int kPolls = 20;
  const auto await_poll = [&] {
    const auto last = [&] { return jvm.Read().Text("vmpulse_agent_last_poll_timestamp_seconds"); };
    for (const std::string before = last(); last() == before;) work();
  };
  for (int i = 0; i < 3; ++i) await_poll();
  const double before = PollerSeconds(jvm.pid());
  for (int i = 0; i < kPolls; ++i) await_poll();
  const double milliseconds = (PollerSeconds(jvm.pid()) - before) / kPolls * 1e3;
  fmt::print(
      "Publishing {} methods of {}, run by {} threads: {:.1f} ms, {:.1f} for each; target 10\n",
      jvm.Read().Sum("vmpulse_agent_rewritten_methods_total"), title, threads, milliseconds,
      milliseconds / threads);
}

void MeasurePublication(const Plan& plan) {
  const Launch launch = {.options = "probes=none,interval=500ms,bytecode=counted:org.h2"};
  ObservedJvm h2({plan.jdk}, launch);
  h2.Do("Database.start");
  PrintPublication("H2", h2, 4, [&h2] { h2.Do("Database.run 2000"); });
  h2.Wait();

  // The worst case: long methods that branch at random, and all of them run between two polls.
  for (const int threads : {1, 8}) {
    ObservedJvm jvm({plan.jdk}, launch);
    jvm.Do("Counted.load 1 570");
    jvm.Do(fmt::format("Counted.start platform {} 1000000 random 1", threads));
    PrintPublication("random code", jvm, threads,
                     [] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); });
  }
}

int Run(int argc, char** argv) {
  Plan plan;
  CLI::App app("What counting bytecodes costs.");
  app.option_defaults()->always_capture_default();
  app.add_option("--jdk", plan.jdk);
  app.add_option("--groups", plan.groups, "Groups of JVMs")->check(CLI::Range(2, 1000));
  app.add_option("--parts", plan.parts)->check(CLI::IsMember(Plan().parts));
  app.add_option("--slices", plan.slices, "Slices measured")->check(CLI::Range(1, 100'000));
  CLI11_PARSE(app, argc, argv);

  setlinebuf(stdout);
  fmt::print("Counting bytecodes on JDK {}\n", plan.jdk);
  if (plan.parts.contains("publication")) MeasurePublication(plan);
  if (plan.parts.contains("h2")) MeasureH2(plan);
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) { return vmpulse::test::Run(argc, argv); }
