// vmpulse beside prometheus-cpp, in one process, with their repetitions interleaved at random.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <vmpulse/catalog.h>
#include <vmpulse/events.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <vector>
#include <vmpulse/vmpulse.hpp>

#include "base/log.h"
#include "bench/series.h"
#include "format/catalog.h"
#include "scrape/scraper.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

constexpr Shape kShape{.families = 100, .series_per_family = 1000};

struct Comparison {
  std::string title;
  std::string ours;
  std::string theirs;
  double target;
};

// Keeps each repetition's CPU time per iteration, in nanoseconds.
class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) {
        times_[run.run_name.function_name].push_back(run.GetAdjustedCPUTime());
      }
    }
  }

  void Print(const Comparison& comparison) {
    std::vector<double>& ours = times_[comparison.ours];
    std::vector<double>& theirs = times_[comparison.theirs];
    if (ours.empty() || theirs.empty()) return;
    std::ranges::sort(ours);
    std::ranges::sort(theirs);
    const auto median = [](const std::vector<double>& sorted) { return sorted[sorted.size() / 2]; };
    const auto with_unit = [](double ns) {
      return ns < 1e4 ? fmt::format("{:.2f} ns", ns) : fmt::format("{:.2f} ms", ns / 1e6);
    };
    const double ratio = median(theirs) / median(ours);
    fmt::print(
        "{}\n  vmpulse {}, prometheus-cpp {}: {:.1f}x cheaper ({:.1f} to {:.1f}); target {}x: {}\n",
        comparison.title, with_unit(median(ours)), with_unit(median(theirs)), ratio,
        theirs.front() / ours.back(), theirs.back() / ours.front(), comparison.target,
        ratio >= comparison.target ? "met" : "MISSED");
  }

 private:
  std::map<std::string, std::vector<double>> times_;
};

// The barrier makes each add start afresh, as it would with other work in between: the thread's
// shard is looked up every time.
template <typename Add>
void RegisterAdd(const char* name, Add add) {
  benchmark::RegisterBenchmark(name, [add](benchmark::State& state) {
    // The loop is unrolled, so that its own cost is a small part of the time.
    const auto batch = [&add](auto... i) { ((add(i), benchmark::ClobberMemory()), ...); };
    while (state.KeepRunningBatch(8)) batch(0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U);
  });
}

template <typename Add>
void RegisterLoop(const char* name, Add add) {
  benchmark::RegisterBenchmark(name, [add](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      add();
      benchmark::ClobberMemory();
    }
  });
}

void RegisterAdds(prometheus::Registry& registry) {
  const auto our_family = DeclareCounter("adds_total", "Adds.", "n");
  auto& their_family = prometheus::BuildCounter().Name("adds_total").Register(registry);
  std::array<Counter, 8> ours;
  std::array<prometheus::Counter*, 8> theirs{};
  for (size_t i = 0; i < ours.size(); ++i) {
    ours[i] = our_family.With(std::to_string(i));
    theirs[i] = &their_family.Add({{"n", std::to_string(i)}});
  }
  RegisterAdd("add_one", [ours](size_t) { ours[0].Add(); });
  RegisterAdd("increment_one", [theirs](size_t) { theirs[0]->Increment(); });
  RegisterLoop("add_loop", [counter = ours[0]] { counter.Add(); });
  RegisterLoop("increment_loop", [counter = theirs[0]] { counter->Increment(); });
  RegisterAdd("add_eight", [ours](size_t i) { ours[i].Add(); });
  RegisterAdd("increment_eight", [theirs](size_t i) { theirs[i]->Increment(); });
}

// Pauses from 50 microseconds to 20 seconds, about as many in each of the catalog's 16 buckets. The
// list is either short enough for the processor to learn, or far too long.
void RegisterObservations(prometheus::Registry& registry, const std::string& name, size_t count) {
  const vmpulse_family_spec& spec = catalog::vmpulse_gc_pause_duration_seconds;
  const Histogram ours = vmpulse_gc_pause_duration_seconds();
  auto* theirs = &prometheus::BuildHistogram().Name(name).Register(registry).Add(
      {}, std::vector(spec.bounds, spec.bounds + spec.bound_count));
  std::mt19937 random(1);
  std::uniform_real_distribution exponent(-4.3, 1.3);
  std::vector<double> values(count);
  for (double& value : values) value = std::pow(10, exponent(random));

  const auto add = [&](const std::string& title, auto observe) {
    benchmark::RegisterBenchmark(title.c_str(), [values, observe](benchmark::State& state) {
      while (state.KeepRunningBatch(std::ssize(values))) {
        for (const double value : values) {
          observe(value);
          benchmark::ClobberMemory();
        }
      }
    });
  };
  add("observe_" + name, [ours](double value) { ours.Observe(value); });
  add("their_observe_" + name, [theirs](double value) { theirs->Observe(value); });
}

void RegisterLookUps(prometheus::Registry& registry) {
  static constexpr std::array kGroups{"inliner", "compiler", "inline cache", "gc"};
  static constexpr std::array kEvents{
      "miss",         "callee too big", "deoptimised",          "monomorphic hit",
      "stub emitted", "recursive",      "unloaded class found", "write barrier"};
  auto* theirs = &prometheus::BuildCounter().Name("events_total").Register(registry);
  RegisterAdd("look_up", [](size_t i) { vmpulse_event_add(kGroups[i % 4], kEvents[i], 1); });
  RegisterAdd("their_look_up", [theirs](size_t i) {
    theirs->Add({{"group", kGroups[i % 4]}, {"event", kEvents[i]}}).Increment();
  });
}

int Run(int argc, char** argv) {
  const Scratch folder("/dev/shm");
  setenv("VMPULSE_DIR", folder.path().c_str(), 1);
  if (vmpulse_init("bench") != 0) return 1;
  prometheus::Registry registry;
  RegisterAdds(registry);
  RegisterObservations(registry, "repeating", 64);
  RegisterObservations(registry, "random", 1 << 18);
  RegisterLookUps(registry);
  FillSegment(kShape);
  FillRegistry(kShape, registry);

  config::Settings settings;
  settings.paths = {std::vector{folder.path()}, std::vector<std::string>{}, false};
  ConfigureLog(LogLevel::kWarn, LogFormat::kText);
  Scraper scraper(settings);
  Buffer text;
  scraper.Scrape({}, text);
  const auto lines = std::ranges::count(text.view(), '\n');
  if (lines < int64_t{kShape.families} * kShape.series_per_family) return 1;

  benchmark::RegisterBenchmark("scrape", [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      text.Truncate(0);
      scraper.Scrape({}, text);
    }
  })->MeasureProcessCPUTime();  // The files are read on another thread.
  benchmark::RegisterBenchmark("serialize", [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      benchmark::DoNotOptimize(prometheus::TextSerializer().Serialize(registry.Collect()));
    }
  });

  std::string repetitions = "--benchmark_repetitions=9";
  std::string interleaving = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments = {argv[0], repetitions.data(), interleaving.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);

  collector.Print({"Adding to one counter again and again", "add_one", "increment_one", 6});
  collector.Print(
      {"The same, with a turn of a loop for each add", "add_loop", "increment_loop", 6});
  collector.Print({"Adding to eight counters in turn", "add_eight", "increment_eight", 6});
  collector.Print(
      {"Observing 64 values again and again", "observe_repeating", "their_observe_repeating", 5});
  collector.Print({"Observing random values", "observe_random", "their_observe_random", 5});
  collector.Print({"Looking up an event by name, and adding", "look_up", "their_look_up", 8});
  collector.Print({fmt::format("A scrape of 100,000 series ({:.1f} MB)",
                               static_cast<double>(text.size()) / 1e6),
                   "scrape", "serialize", 40});
  return 0;
}

}  // namespace
}  // namespace vmpulse::test

int main(int argc, char** argv) { return vmpulse::test::Run(argc, argv); }
