// vmpulse beside jmx_exporter's agent, on one JVM. docs/performance.md has the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <random>
#include <thread>

#include "bench/fetch.h"
#include "bench/verdict.h"
#include "support/exporter.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {
namespace {

using Clock = std::chrono::steady_clock;
using Values = std::vector<double>;

struct Plan {
  int jdk = 17;
  int rounds = 5;
  int warm_up = 2000;
  int scrapes = 400;
  std::vector<std::string> parts = {"scrapes", "memory"};
};

// Two configurations of jmx_exporter: its default, and one that reads no MBeans.
const std::map<std::string, std::string>& JmxConfigurations() {
  static const std::map<std::string, std::string> all = {
      {"all MBeans", "rules: [{pattern: '.*'}]\n"}, {"no MBeans", "excludeObjectNames: ['*:*']\n"}};
  return all;
}

// A JVM with vmpulse's agent and exporter, or jmx_exporter, or both, or neither.
class Deployment {
 public:
  Deployment(Command java, const std::optional<std::string>& agent_options,
             const std::optional<std::string>& jmx_configuration) {
    if (agent_options) java.push_back(AgentFlag("dir=" + segments_.path() + "," + *agent_options));
    if (jmx_configuration) {
      const std::string address = FreeAddress();
      jmx_port_ = PortOf(address);
      java.push_back(fmt::format("-javaagent:{}={}:{}", Jar("jmx_prometheus_javaagent"), address,
                                 files_.Write("jmx.yml", *jmx_configuration)));
    }
    const Clock::time_point start = Clock::now();
    jvm_ = std::make_unique<Jvm>(java);
    start_seconds_ = std::chrono::duration<double>(Clock::now() - start).count();
    if (!agent_options) return;
    // A second name for its hsperfdata, so that the exporter finds no other JVM.
    const std::filesystem::path folder = files_.path() + "/hsperfdata_bench";
    create_directory(folder);
    create_hard_link(jvm_->PerfDataPath(), folder / std::to_string(jvm_->pid()));
    exporter_ = std::make_unique<Exporter>(Searching(segments_.path(), files_.path()));
    const Samples samples = exporter_->Scrape();
    if (samples.Select("vmpulse_safepoints_total").size() != 1 ||
        samples.Select("vmpulse_agent_info").size() != 1) {
      throw std::runtime_error("the exporter lacks a file of the JVM\n" + exporter_->Errors());
    }
  }

  [[nodiscard]] Jvm& jvm() const { return *jvm_; }
  [[nodiscard]] double start_seconds() const { return start_seconds_; }
  [[nodiscard]] int our_port() const { return exporter_ ? PortOf(exporter_->address()) : 0; }
  [[nodiscard]] int jmx_port() const { return jmx_port_; }
  [[nodiscard]] double ExporterMebibytes() const {
    return exporter_ ? exporter_->Mebibytes("VmRSS") : 0;
  }

 private:
  Scratch segments_{"/dev/shm"};
  Scratch files_{"/tmp"};
  std::unique_ptr<Jvm> jvm_;
  std::unique_ptr<Exporter> exporter_;
  int jmx_port_ = 0;
  double start_seconds_ = 0;
};

// For each quantity that was measured, its value in each round.
struct Sides {
  std::map<std::string, Values> ours;
  std::map<std::string, Values> theirs;
};

// The gaps are random, or each scrape would begin just after the pause that held up the last.
void MeasureLatency(const Plan& plan, const Deployment& both, const std::string& state,
                    Sides& milliseconds) {
  std::mt19937 random(1);
  std::map<int, Values> by_port;
  for (int i = 0; i < 2 * plan.scrapes; ++i) {
    const int port = i % 2 == 0 ? both.our_port() : both.jmx_port();
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 40'000));
    by_port[port].push_back(Fetch(port, Encoding::kGzip).seconds * 1e3);
  }
  for (const auto& [port, values] : by_port) {
    auto& side = port == both.our_port() ? milliseconds.ours : milliseconds.theirs;
    side[state + ", median"].push_back(Median(values));
    side[state + ", p99"].push_back(Quantile(values, 0.99));
  }
}

// What the JVM uses during scrapes, minus what it uses in the same time without scrapes.
void MeasureInside(const Plan& plan, Jvm& jvm, int port, std::map<std::string, Values>& side) {
  const auto use_during = [&jvm](const auto& action) {
    const double bytes = Figures(jvm.Do("Heap.allocatedByOthers")).at("bytes");
    const double seconds = jvm.CpuSeconds();
    action();
    const double used = jvm.CpuSeconds() - seconds;
    return std::pair(used, Figures(jvm.Do("Heap.allocatedByOthers")).at("bytes") - bytes);
  };
  const Clock::time_point start = Clock::now();
  const auto scraped = use_during([&] {
    for (int i = 0; i < plan.scrapes; ++i) Fetch(port, Encoding::kGzip);
  });
  const auto alone =
      use_during([time = Clock::now() - start] { std::this_thread::sleep_for(time); });
  side["ms of CPU"].push_back((scraped.first - alone.first) / plan.scrapes * 1e3);
  side["kB allocated"].push_back((scraped.second - alone.second) / plan.scrapes / 1e3);
}

void MeasureScrapes(const Plan& plan, const std::string& title, const std::string& configuration) {
  Sides milliseconds;
  Sides inside;
  Values paused;
  for (int round = 0; round < plan.rounds; ++round) {
    const Deployment both({JavaOf(plan.jdk), "-Xms512m", "-Xmx512m", "-XX:+UseG1GC"}, "",
                          configuration);
    for (int i = 0; i < plan.warm_up; ++i) Fetch(both.jmx_port(), Encoding::kGzip);
    MeasureLatency(plan, both, "idle", milliseconds);
    MeasureInside(plan, both.jvm(), both.our_port(), inside.ours);
    MeasureInside(plan, both.jvm(), both.jmx_port(), inside.theirs);
    both.jvm().Do("Heap.churn 200");
    MeasureLatency(plan, both, "under GC pressure", milliseconds);
    paused.push_back(Figures(both.jvm().Do("Heap.pausedShare")).at("share"));
  }

  fmt::print(
      "A scrape, against jmx_exporter with {}; pressure paused the JVM {:.0f}% of the time\n",
      title, Median(paused) * 100);
  for (const auto& [name, ours] : milliseconds.ours) {
    const Values& theirs = milliseconds.theirs.at(name);
    fmt::print("  {}: {:.2f} ms against {:.2f}, lower by {}\n", name, Median(ours), Median(theirs),
               AtLeast(Ratio(theirs, ours), 10));
  }
  for (const auto& [name, values] : inside.ours) {
    const Estimate ours = Mean(values);
    const Estimate theirs = Mean(inside.theirs.at(name));
    fmt::print(
        "  {} in the JVM: {:.4f} ({:.4f} to {:.4f}) against {:.1f} ({:.1f} to {:.1f}); "
        "target none: {}\n",
        name, ours.mean, ours.low, ours.high, theirs.mean, theirs.low, theirs.high,
        ours.low <= 0 ? "met" : "MISSED");
  }
}

struct Footprint {
  Values start_milliseconds;
  Values in_jvm;
  Values in_all;
};

// The heap is touched beforehand, so that what garbage happens to reach does not count. What is
// left on it after a collection does.
void MeasureFootprint(const Plan& plan, const Deployment& deployment, Footprint& footprint) {
  const int port = std::max(deployment.our_port(), deployment.jmx_port());
  for (int i = 0; i < plan.scrapes; ++i) {
    if (i % 10 == 0) deployment.jvm().Do("allocate 20 100000");
    if (port != 0) Fetch(port, Encoding::kGzip);
    std::this_thread::sleep_for(std::chrono::milliseconds(30));  // three polls, as in 15 s
  }
  const double resident = deployment.jvm().Mebibytes("VmRSS");
  const double in_jvm =
      resident + Figures(deployment.jvm().Do("Heap.live")).at("bytes") / (1 << 20);
  footprint.start_milliseconds.push_back(deployment.start_seconds() * 1e3);
  footprint.in_jvm.push_back(in_jvm);
  footprint.in_all.push_back(in_jvm + deployment.ExporterMebibytes());
}

void MeasureMemory(const Plan& plan) {
  const Command java = {JavaOf(plan.jdk), "-Xms128m", "-Xmx128m", "-XX:+UseG1GC",
                        "-XX:+AlwaysPreTouch"};
  Footprint bare;
  Footprint ours;
  std::map<std::string, Footprint> theirs;
  for (int round = 0; round < plan.rounds; ++round) {
    MeasureFootprint(plan, {java, {}, {}}, bare);
    MeasureFootprint(plan, {java, "interval=10ms", {}}, ours);
    for (const auto& [title, configuration] : JmxConfigurations()) {
      MeasureFootprint(plan, {java, {}, configuration}, theirs[title]);
    }
  }

  const auto added = [&bare](const Footprint& footprint, Values Footprint::* member) {
    Values values = footprint.*member;
    for (double& value : values) value -= Median(bare.*member);
    return values;
  };
  const auto describe = [&added](const Footprint& footprint) {
    return fmt::format("{:.0f} ms and {:.1f} MiB",
                       Median(added(footprint, &Footprint::start_milliseconds)),
                       Median(added(footprint, &Footprint::in_all)));
  };
  fmt::print("Added to the {:.0f} ms before main, and to {:.0f} MiB after {} scrapes\n",
             Median(bare.start_milliseconds), Median(bare.in_all), plan.scrapes);
  fmt::print("  the agent and the exporter: {}, of which {:.1f} in the JVM\n", describe(ours),
             Median(added(ours, &Footprint::in_jvm)));
  for (const auto& [title, footprint] : theirs) {
    const Estimate ratio =
        Ratio(added(ours, &Footprint::in_all), added(footprint, &Footprint::in_all));
    fmt::print("  jmx_exporter with {}: {}; ours is {}\n", title, describe(footprint),
               AtMost(ratio, 0.5));
  }
}

int Run(int argc, char** argv) {
  Plan plan;
  CLI::App app("vmpulse beside jmx_exporter.");
  app.option_defaults()->always_capture_default();
  app.add_option("--jdk", plan.jdk);
  app.add_option("--rounds", plan.rounds, "JVMs for each figure")->check(CLI::Range(2, 1000));
  app.add_option("--warm-up", plan.warm_up, "Scrapes of jmx_exporter that are not timed");
  app.add_option("--scrapes", plan.scrapes, "For each figure, in each JVM")
      ->check(CLI::Range(1, 100'000));
  app.add_option("--parts", plan.parts)->check(CLI::IsMember(Plan().parts));
  CLI11_PARSE(app, argc, argv);

  setlinebuf(stdout);
  for (const std::string& part : plan.parts) {
    if (part == "memory") MeasureMemory(plan);
    for (const auto& [title, configuration] : JmxConfigurations()) {
      if (part == "scrapes") MeasureScrapes(plan, title, configuration);
    }
  }
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) { return vmpulse::test::Run(argc, argv); }
