// What it costs a Kafka broker to have its MBeans read. docs/performance.md has the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <map>
#include <sstream>

#include "bench/fetch.h"
#include "bench/verdict.h"
#include "mbeans/differences.h"
#include "mbeans/host.h"
#include "support/paths.h"

namespace vmpulse::test {
namespace {

constexpr int kTopics = 20;
constexpr auto kPause = std::chrono::milliseconds(500);  // between looks for the end of a poll

struct Plan {
  std::string rules = SourcePath("tests/mbeans/rules/kafka.yml");
  int partitions = 1000;
  int warm_up = 3;
  int rounds = 7;
};

struct Used {
  double milliseconds = 0;
  double megabytes = 0;
};

struct Reader {
  std::string title;
  std::string thread_prefix;
  int port;
  std::map<int, Used> threads = {};  // what each had used at the last look, by id
  std::vector<double> cpu = {};      // this and the next two have a value for each round
  std::vector<double> allocation = {};
  std::vector<double> scrape = {};
};

// Returns what the reader's threads have used since the last call. What a thread has used is lost
// when it ends, so it throws if that would count in vmpulse's favour.
Used UsedSince(Host& host, Reader& reader) {
  std::map<int, Used> threads;
  Used sum;
  std::istringstream lines(host.Do({"Usage", "print", reader.thread_prefix}));
  for (double id = 0, nanoseconds = 0, bytes = 0; lines >> id >> nanoseconds >> bytes;) {
    const Used& now = threads[static_cast<int>(id)] = {nanoseconds / 1e6, bytes / 1e6};
    const Used& before = reader.threads[static_cast<int>(id)];
    sum.milliseconds += now.milliseconds - before.milliseconds;
    sum.megabytes += now.megabytes - before.megabytes;
  }
  if (reader.title == "vmpulse" && (threads.empty() || threads.size() != reader.threads.size())) {
    throw std::runtime_error("a thread of the agent has ended\n" + host.jvm().Errors());
  }
  reader.threads = threads;
  return sum;
}

double LastPoll(const std::string& scrape) {
  return std::stod(ValueIn(scrape, "vmpulse_agent_mbean_last_poll_timestamp_seconds"));
}

// A round is a poll of the agent, and then a scrape of each reader. On a busy machine those may
// take longer than the interval, and the next round then has the cost of several polls.
void RunRounds(Host& host, std::vector<Reader>& readers, int rounds, double& last_poll) {
  for (Reader& reader : readers) reader.cpu = reader.allocation = reader.scrape = {};
  for (int round = 0; round < rounds; ++round) {
    const std::string scrape = host.AwaitPoll(kPause);
    if (ValueIn(scrape, "vmpulse_agent_mbean_poll_interval_seconds") != "15") {
      throw std::runtime_error("the agent has stretched its interval");
    }
    const double seconds = LastPoll(scrape) - last_poll;
    last_poll = LastPoll(scrape);
    double reads = std::max(1.0, std::floor(seconds / 15 + 0.25));
    for (Reader& reader : readers) {
      reader.scrape.push_back(Fetch(reader.port, Encoding::kGzip).seconds * 1e3);
      const Used used = UsedSince(host, reader);
      reader.cpu.push_back(used.milliseconds / reads);
      reader.allocation.push_back(used.megabytes / reads);
      reads = 1;  // for all but vmpulse, which is the first
    }
  }
}

void Report(const std::string& state, const std::vector<Reader>& readers) {
  fmt::print("\n{:<24}{:>12}{:>12}{:>12}\n", state, "CPU ms", "MB", "scrape ms");
  for (const Reader& reader : readers) {
    fmt::print("{:<24}{:>12.1f}{:>12.1f}{:>12.1f}\n", reader.title, Mean(reader.cpu).mean,
               Mean(reader.allocation).mean, Mean(reader.scrape).mean);
  }
  const Reader& ours = readers[0];
  fmt::print("CPU, 1.0.1:         {}\n", AtLeast(Ratio(readers[1].cpu, ours.cpu), 20));
  fmt::print("Allocation, 1.0.1:  {}\n",
             AtLeast(Ratio(readers[1].allocation, ours.allocation), 10));
  fmt::print("CPU, 1.6.0 cached:  {}\n", AtLeast(Ratio(readers[2].cpu, ours.cpu), 5));
  fmt::print("Scrape, 1.0.1:      {}\n", AtLeast(Ratio(readers[1].scrape, ours.scrape), 100));
  std::fflush(stdout);
}

void Run(const Plan& plan) {
  Host host(KafkaBroker(), {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC"}, "mbeans_interval=15s");
  Command topics;
  for (int i = 0; i < kTopics; ++i) {
    topics.push_back(fmt::format("topic-{}", i));
    host.Do(
        {"KafkaClient", "createTopic", topics.back(), std::to_string(plan.partitions / kTopics)});
  }
  const std::string rules = Contents(plan.rules);
  host.SetTheirRules(Release::k101, rules);
  host.SetTheirRules(Release::k160, WithCachedRules(rules));
  std::vector<Reader> readers = {
      {"vmpulse", "vmpulse", PortOf(host.exporter().address())},
      {"jmx_exporter 1.0.1", "prometheus-http", PortOf(host.AddressOf(Release::k101))},
      {"collector 1.6.0, cached", "collector", PortOf(host.AddressOf(Release::k160))}};

  UsedSince(host, readers[0]);
  if (!host.SetOurRules(rules)) throw std::runtime_error(host.jvm().Errors());
  const Used learning = UsedSince(host, readers[0]);
  fmt::print("vmpulse's first poll took {:.0f} ms of CPU and {:.0f} MB, for {} series.\n",
             learning.milliseconds, learning.megabytes,
             CountSeries(ReadOurs(host.exporter().Get("/metrics").body)));

  double last_poll = 0;
  RunRounds(host, readers, plan.warm_up, last_poll);
  RunRounds(host, readers, plan.rounds, last_poll);
  Report("Idle", readers);
  host.Do(Command{"Host", "start", "KafkaClient"} + topics);
  RunRounds(host, readers, 2, last_poll);
  RunRounds(host, readers, plan.rounds, last_poll);
  Report("Under load", readers);
  fmt::print("\nThe exporter's peak memory: {:.1f} MiB\n", host.exporter().Mebibytes("VmHWM"));
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) {
  vmpulse::test::Plan plan;
  CLI::App app("Compares the cost of reading Kafka's MBeans with that of jmx_exporter.");
  app.add_option("--rules", plan.rules, "The rule file")->check(CLI::ExistingFile);
  app.add_option("--partitions", plan.partitions)->check(CLI::Range(20, 10'000));
  app.add_option("--rounds", plan.rounds, "Of 15 s, idle and again under load")
      ->check(CLI::Range(2, 1000));
  CLI11_PARSE(app, argc, argv);
  vmpulse::test::Run(plan);
}
