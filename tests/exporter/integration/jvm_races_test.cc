// What must hold in every scrape of a JVM that collects all the time, while the agent is attached,
// its probes are switched, the JVM is killed and the exporter restarts.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>

#include "agent/integration/fixture.h"
#include "support/exporter.h"

namespace vmpulse::test {
namespace {

constexpr double kHeapBytes = 96 << 20;

// Checks each scrape by itself, and against the earlier ones.
class Invariants {
 public:
  // Without the agent, all the sizes date from one moment, so the pools must add up to the heap.
  void Check(const Samples& samples, bool has_agent) {
    now_.clear();
    for (const Sample& sample : samples.all()) {
      if (!sample.labels.contains("vm")) continue;
      std::string labels;
      for (const auto& [name, value] : sample.labels) {
        if (name != "vm" && name != "pid") labels += value + ";";
      }
      now_[sample.name][labels] = std::stod(sample.value);
    }
    CheckCountersRise();
    for (const std::string area : {"jvm_memory", "jvm_memory_pool", "jvm_memory_pool_collection"}) {
      CheckAtMost(area + "_used_bytes", area + "_committed_bytes");
      CheckAtMost(area + "_used_bytes", area + "_max_bytes");
      CheckAtMost(area + "_committed_bytes", area + "_max_bytes");
    }
    CheckAtMost("jvm_threads_daemon", "jvm_threads_current");
    CheckAtMost("jvm_threads_current", "jvm_threads_peak");
    CheckAtMost("vmpulse_gc_collections_total", "vmpulse_gc_pauses_total");
    Expect(!(Get("jvm_memory_max_bytes", "heap;") > kHeapBytes), "the heap may outgrow -Xmx");
    Expect(!(Get("vmpulse_hotspot_last_gc_heap_used_bytes") > kHeapBytes), "the heap outgrew -Xmx");
    if (!has_agent) CheckSums();
  }

  // A value of the last scrape, or NaN.
  double Get(const std::string& name, const std::string& labels = "") {
    const auto found = now_[name].find(labels);
    return found == now_[name].end() ? NAN : found->second;
  }

  void Expect(bool holds, const std::string& otherwise) {
    if (!holds) ++violations_[otherwise];
  }

  // How often each rule was broken.
  [[nodiscard]] const std::map<std::string, int>& violations() const { return violations_; }

 private:
  using Values = std::map<std::string, std::map<std::string, double>>;  // by name, then by labels

  void CheckCountersRise() {
    for (const auto& [name, series] : now_) {
      const auto has_suffix = [&name = name](const char* suffix) { return name.ends_with(suffix); };
      if (std::ranges::none_of(std::array{"_total", "_count", "_sum", "_bucket"}, has_suffix))
        continue;
      for (const auto& [labels, value] : series) {
        const double earlier = std::exchange(counters_[name][labels], value);
        if (value < earlier)
          Expect(false, fmt::format("{} {} fell from {} to {}", name, labels, earlier, value));
      }
    }
  }

  void CheckAtMost(const std::string& lower, const std::string& upper) {
    for (const auto& [labels, value] : now_[lower]) {
      const double bound = Get(upper, labels);
      if (bound != -1 && value > bound)
        Expect(false, fmt::format("{} {} is above {}", lower, labels, upper));
    }
  }

  void CheckSums() {
    for (const std::string size : {"_used_bytes", "_committed_bytes"}) {
      const auto& pools = now_["jvm_memory_pool" + size];
      const double heap = Get("jvm_memory" + size, "heap;");
      double sum = 0;
      for (const auto& [pool, bytes] : pools) sum += bytes;
      Expect(pools.empty() || std::isnan(heap) || sum == heap,
             "the pools do not add up to the heap" + size);
    }
    Expect(Get("jvm_classes_currently_loaded") ==
               Get("jvm_classes_loaded_total") - Get("jvm_classes_unloaded_total"),
           "the classes do not add up");
    for (const auto& [gc, count] : now_["jvm_gc_collection_seconds_count"]) {
      Expect(count > 0 || Get("jvm_gc_collection_seconds_sum", gc) == 0,
             "time without a collection");
    }
  }

  Values now_;
  Values counters_;
  std::map<std::string, int> violations_;
};

struct RaceSetup {
  int jdk;
  std::string collector;
  bool has_heap_use;  // without the agent
  bool has_fixed_heap = false;
};

void PrintTo(const RaceSetup& setup, std::ostream* out) {
  *out << "jdk" << setup.jdk << "-" << setup.collector;
}

class JvmRaces : public testing::TestWithParam<RaceSetup> {
 protected:
  void SetUp() override {
    REQUIRE_JDK(GetParam().jdk);
    jvm_.emplace(Command{JavaOf(GetParam().jdk), "-XX:+Use" + GetParam().collector + "GC",
                         "-Xmx96m", GetParam().has_fixed_heap ? "-Xms96m" : "-Xms32m"});
    jvm_->Do("Survivors.keep 16");
    // Through this link the exporter sees no other JVM, and no other JVM can remove the file.
    std::filesystem::create_directory(tmp_ / "hsperfdata_test");
    link_ = tmp_ / ("hsperfdata_test/" + std::to_string(jvm_->pid()));
    std::filesystem::create_hard_link(jvm_->PerfDataPath(), link_);
    RestartExporter();
  }

  void RestartExporter() { exporter_.emplace(Searching(segments_.path(), tmp_.path())); }

  // A concurrent collector that gets too little CPU lets garbage fill the heap. At such a moment
  // the agent postpones its probes and says so, and only then is it attached again.
  void AttachAgent(const std::string& options) {
    Result result{};
    Eventually([&] {
      result = Execute(
          Vmpulse({"attach", std::to_string(jvm_->pid()), "dir=" + segments_.path(), options}));
      return result.errors.find("the heap is nearly full") == std::string::npos;
    });
    ASSERT_EQ(result.status, 0) << result.errors;
    has_agent_ = true;
  }

  // Scrapes at least that often, and until a living JVM has passed that many safepoints. Returns
  // the share of the scrapes that had the heap's use.
  double Scrape(int times, int safepoints = 0) {
    int done = 0;
    int with_heap_use = 0;
    double goal = 0;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    for (; done < times || invariants_.Get("vmpulse_safepoints_total") < goal; ++done) {
      if (std::chrono::steady_clock::now() > deadline)
        throw std::runtime_error("the JVM stands still");
      invariants_.Check(exporter_->Scrape(), has_agent_);
      if (done == 0) goal = invariants_.Get("vmpulse_safepoints_total") + safepoints;
      with_heap_use += invariants_.Get("jvm_memory_used_bytes", "heap;") > 0 ? 1 : 0;
      const double committed = invariants_.Get("jvm_memory_committed_bytes", "heap;");
      // Parallel leaves a survivor space out of what is committed, and changes that space's size.
      const bool is_fixed = GetParam().has_fixed_heap && GetParam().collector == "G1";
      invariants_.Expect(!is_fixed || std::isnan(committed) || committed == kHeapBytes,
                         "a heap of fixed size has another size");
    }
    return static_cast<double>(with_heap_use) / done;
  }

  Scratch segments_;
  Scratch tmp_;
  std::string link_;
  std::optional<Jvm> jvm_;
  std::optional<Exporter> exporter_;
  Invariants invariants_;
  bool has_agent_ = false;
};

TEST_P(JvmRaces, SizesAreInOrderSumsAgreeAndNoCounterFalls) {
  const double with_heap_use = Scrape(800, 30);
  if (GetParam().has_heap_use) {
    EXPECT_GT(with_heap_use, 0.5);
  }
  RestartExporter();
  Scrape(50);

  AttachAgent("interval=10ms");
  EXPECT_GT(Scrape(250, 10), 0.5);
  AttachAgent("probes=none");
  Scrape(20);
  // From here on, the agent's totals fall behind those of the JVM and the kernel.
  AttachAgent("probes=default,interval=1h");
  RestartExporter();
  Scrape(50, 10);

  jvm_->Kill();
  Scrape(2);
  EXPECT_GT(invariants_.Get("vmpulse_process_cpu_seconds_total"), 0) << "the last value stays";
  RestartExporter();
  Scrape(2);
  EXPECT_GT(invariants_.Get("vmpulse_safepoints_total"), 0) << "hsperfdata has the final value";
  std::filesystem::remove(link_);  // as the next JVM to start would do
  RestartExporter();
  Scrape(2);
  EXPECT_EQ(invariants_.Get("vmpulse_vm_up"), 0);
  EXPECT_THAT(invariants_.violations(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    , JvmRaces,
    testing::Values(RaceSetup{8, "Parallel", true, true}, RaceSetup{8, "ConcMarkSweep", true},
                    RaceSetup{11, "G1", true, true}, RaceSetup{17, "Shenandoah", true},
                    RaceSetup{21, "Serial", true}, RaceSetup{21, "Z", false},
                    RaceSetup{25, "G1", true}, RaceSetup{25, "Parallel", false}));

// The exporter sees only the segment, as a sidecar does that shares nothing else.
class AgentTotals : public testing::Test {
 protected:
  static constexpr const char* kLoaded = "jvm_classes_loaded_total";

  Scratch no_perfdata_;
};

TEST_F(AgentTotals, OneThatIsNoLongerPolledIsAbsentUntilItIsAgain) {
  ObservedJvm jvm({});
  Exporter exporter(Searching(jvm.folder(), no_perfdata_.path()));
  const double before = exporter.Scrape().Number(kLoaded);
  ASSERT_GT(before, 0);
  ASSERT_EQ(jvm.Attach("beans=off").status, 0);
  EXPECT_EQ(exporter.Scrape().Text(kLoaded), "absent");
  ASSERT_EQ(jvm.Attach("beans").status, 0);
  EXPECT_GE(exporter.Scrape().Number(kLoaded), before);
  ASSERT_EQ(jvm.Wait(), 0);
  EXPECT_GE(exporter.Scrape().Number(kLoaded), before) << "this exporter saw it alive";
}

TEST_F(AgentTotals, ThoseOfAJvmThatLivedBetweenTwoScrapesAreServed) {
  const Scratch segments;
  Exporter exporter(Searching(segments.path(), no_perfdata_.path()));
  ASSERT_EQ(Jvm({DefaultJava(), AgentFlag("dir=" + segments.path())}).Wait(), 0);
  const Samples samples = exporter.Scrape();
  EXPECT_GT(samples.Number(kLoaded), 100);
  EXPECT_GT(samples.Number("vmpulse_process_cpu_seconds_total"), 0);
}

}  // namespace
}  // namespace vmpulse::test
