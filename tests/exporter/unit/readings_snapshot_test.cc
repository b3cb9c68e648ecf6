// How readings stand beside each other and beside the other families in a scrape.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "discovery/named_files.h"
#include "support/expectations.h"
#include "support/segments/hand_made_readings.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ServedReadings : public testing::Test {
 protected:
  using Made = HandMadeGeneration;

  // Adds a VM with a few families of a JVM, and with these readings in a second segment.
  void AddJvm(uint32_t pid, const Made& made) {
    HandMadeSegment first("made", pid);
    first.Set<int64_t>(40, 1'700'000'000'000'000'000)
        .Family(HandMadeSegment::kGauge, "jvm_threads_current")
        .Family(HandMadeSegment::kSummary, "jvm_gc_collection_seconds")
        .Family(HandMadeSegment::kGauge, "vmpulse_process_open_fds")
        .Family(HandMadeSegment::kFractional, "vmpulse_process_cpu_seconds_total");
    for (uint32_t family = 0; family < 4; ++family) first.Series(family, 2 * family);
    const auto nine = std::bit_cast<uint64_t>(9.0);
    first.Cells(0, {nine, 0, nine, 3, nine, 0, nine});
    const std::string name = std::to_string(pid);
    folder_.Write(name + "-readings",
                  made.Segment(SecondSegment("made", pid).Set(40, 1'700'000'005'000'000'000)));
    folder_.Write(name + "-vm", first.bytes());
  }

  // Also checks the text in both formats with the parsers of Prometheus' tools.
  Samples ScrapeStrictly() {
    ExpectValidOpenMetrics(Text({.format = ExpositionFormat::kOpenMetrics}));
    // Its status is 3 if the text is valid but breaks conventions, as jmx_exporter's does.
    const Result result = Execute({PrometheusTool("promtool"), "check", "metrics"}, Text());
    EXPECT_THAT(result.status, testing::AnyOf(0, 3)) << result.errors;
    return Samples(Text());
  }

  std::string Text(const ExpositionRequest& request = {}) {
    const NamedFiles files(folder_.Files());
    std::vector<Vm> vms = files.vms();
    for (Vm& vm : vms) vm.liveness = liveness_;
    return Render(vms, settings_, request);
  }

  static std::string Dropped(const Samples& samples, const char* pid, const char* reason) {
    return samples.Text("vmpulse_vm_dropped_series", {{"pid", pid}, {"reason", reason}});
  }

  Scratch folder_{"/dev/shm"};
  config::Settings settings_;
  Liveness liveness_ = Liveness::kAlive;
};

TEST_F(ServedReadings, EachKindHasItsTypeAndOnlyOpenMetricsLacksANanCounter) {
  Made made;
  made.Family(Made::kCounter, "c_total", "A \"c\".").Series(NAN).Series(1.5, {{"k", "v"}});
  made.Family(Made::kGauge, "g", "").Series(NAN, {{"quantile", "0.50"}});
  AddJvm(1, made.Family(Made::kUntyped, "u").Series(-2, {{"le", "big"}}));
  ScrapeStrictly();
  const std::set<std::string> names = {"c", "g", "u"};
  EXPECT_EQ(Text({.names = names}), R"(# HELP c_total A "c".
# TYPE c_total counter
c_total{vm="made",pid="1"} NaN
c_total{vm="made",pid="1",k="v"} 1.5
# TYPE g gauge
g{vm="made",pid="1",quantile="0.50"} NaN
# HELP u Help.
# TYPE u untyped
u{vm="made",pid="1",le="big"} -2
)");
  EXPECT_EQ(Text({ExpositionFormat::kOpenMetrics, names}), R"(# HELP c A \"c\".
# TYPE c counter
c_total{vm="made",pid="1",k="v"} 1.5
# TYPE g gauge
g{vm="made",pid="1",quantile="0.50"} NaN
# HELP u Help.
# TYPE u unknown
u{vm="made",pid="1",le="big"} -2
# EOF
)");
}

TEST_F(ServedReadings, VmsThatDisagreeOnAKindOrAHelpAreAllServed) {
  AddJvm(1, Made().Family(Made::kGauge, "a", "One.").Series(1).Family(Made::kGauge, "b").Series(1));
  Made other;
  other.Family(Made::kUntyped, "a", "Two.").Series(2).Family(Made::kCounter, "b_total").Series(2);
  other.Family(Made::kCounter, "c_created_total").Series(2);
  AddJvm(2, other.Family(Made::kCounter, "c_total").Series(2));
  const Samples samples = ScrapeStrictly();
  EXPECT_EQ(samples.Sum("a"), 3);
  EXPECT_EQ(samples.Sum("b") + samples.Sum("b_total"), 3);
  EXPECT_EQ(samples.Sum("c_total") + samples.Sum("c_created_total"), 4);
  EXPECT_FALSE(samples.Has("vmpulse_vm_dropped_series"));
  EXPECT_THAT(Text(), HasSubstr("# HELP a One.\n# TYPE a untyped\n"));
}

TEST_F(ServedReadings, OneThatHasANameOfTheVmsOwnFamiliesCostsOnlyItself) {
  Made made;
  for (const char* name : {"jvm_gc_collection_seconds", "jvm_gc_collection_seconds_count",
                           "jvm_other", "jvm_threads_current"}) {
    made.Family(Made::kGauge, name).Series(1, {{"k", "v"}});
  }
  AddJvm(1, made);
  const Samples samples = ScrapeStrictly();
  EXPECT_EQ(samples.Text("jvm_threads_current"), "9");
  EXPECT_EQ(samples.Text("jvm_gc_collection_seconds_count"), "3");
  EXPECT_EQ(samples.Text("jvm_other"), "1");
  EXPECT_EQ(Dropped(samples, "1", "conflict"), "3");
  const NamedFiles files(folder_.Files());
  EXPECT_THAT(Warnings(Snapshot(files.vms(), {}).vms().at(0)),
              testing::ElementsAre(HasSubstr("of jvm_threads_current are left out")));
}

TEST_F(ServedReadings, AVmThatHidesItsJvmFamiliesMayUseTheirNames) {
  Made made(1, /*flags=*/1);
  made.Family(Made::kUntyped, "jvm_gc_collection_seconds_count").Series(1);
  AddJvm(1, made.Family(Made::kUntyped, "jvm_threads_current").Series(2));
  const Samples alone = ScrapeStrictly();
  EXPECT_EQ(alone.Text("jvm_gc_collection_seconds_count"), "1");
  EXPECT_FALSE(alone.Has("jvm_gc_collection_seconds_sum"));
  EXPECT_EQ(alone.Text("vmpulse_process_open_fds"), "9");

  // It joins another VM's gauge, but cannot be a part of its summary.
  AddJvm(2, Made());
  const Samples both = ScrapeStrictly();
  EXPECT_EQ(both.Sum("jvm_threads_current"), 2 + 9);
  EXPECT_EQ(both.Text("jvm_gc_collection_seconds_count"), "3");
  EXPECT_EQ(Dropped(both, "1", "conflict"), "1");
}

TEST_F(ServedReadings, TheConfigurationFiltersThemAndAddsItsLabels) {
  Made made;
  made.Family(Made::kGauge, "a").Series(1, {{"zone", "x"}}).Series(2);
  AddJvm(1, made.Family(Made::kGauge, "b").Series(3).Family(Made::kGauge, "c").Series(4));
  settings_.labels = {{"zone", "x"}};
  settings_.families.filter.exclude.emplace_back("c");
  const Samples samples(Text());
  EXPECT_EQ(samples.Text("a", {{"zone", "x"}}), "1");
  EXPECT_EQ(samples.Text("b", {{"zone", "x"}}), "3");
  EXPECT_FALSE(samples.Has("c"));
}

TEST_F(ServedReadings, TheLimitOnSeriesCutsTheLargestFamiliesAndSparesTheRest) {
  Made made;
  for (const int size : {100, 3, 50}) {
    made.Family(Made::kGauge, "of_" + std::to_string(size));
    for (int i = 0; i < size; ++i) made.Series(1, {{"n", std::to_string(i)}});
  }
  AddJvm(1, made);
  settings_.vms.series_limit = 5 + 3 + 2 * 20;
  const Samples samples(Text());
  EXPECT_EQ(samples.Text("jvm_threads_current"), "9");
  EXPECT_EQ(samples.Sum("of_3"), 3);
  EXPECT_EQ(samples.Sum("of_50"), 20);
  EXPECT_EQ(samples.Sum("of_100"), 20);
  EXPECT_EQ(Dropped(samples, "1", "limit"), "110");
}

TEST_F(ServedReadings, WhenMemoryIsShortTheDeadYieldToTheLiving) {
  Made made;
  made.Family(Made::kGauge, "g");
  for (int i = 0; i < 100; ++i) made.Series(1, {{"n", std::to_string(i)}});
  AddJvm(1, made);
  AddJvm(2, made);
  const NamedFiles files(folder_.Files());
  std::vector<Vm> vms = files.vms();
  for (Vm& vm : vms) vm.liveness = vm.pid == "2" ? Liveness::kAlive : Liveness::kDead;
  Buffer text;
  WriteExposition(Snapshot(vms, {.room_for_readings = 6000}), {.names = {"g"}}, text);
  const Samples samples{std::string(text.view())};
  EXPECT_LE(text.size(), 6000);
  EXPECT_EQ(samples.Sum("g", {{"pid", "2"}}), 100);
  EXPECT_GT(samples.Sum("g", {{"pid", "1"}}), 0);
}

TEST_F(ServedReadings, LikeJmxExporterAVmHasBareNamesAndADeadOneKeepsOnlyItsTotals) {
  Made made;
  made.Family(Made::kCounter, "c_total").Series(1).Family(Made::kGauge, "g").Series(1);
  AddJvm(1, made.Family(Made::kUntyped, "u").Series(1));
  EXPECT_THAT(Text(), Not(HasSubstr("\nprocess_")));
  liveness_ = Liveness::kDead;
  EXPECT_EQ(Samples(Text()).Sum("g") + Samples(Text()).Sum("u"), 2);

  settings_.like_jmx_exporter = true;
  const Samples dead(Text());
  for (const char* name :
       {"g", "u", "jvm_threads_current", "process_open_fds", "process_start_time_seconds"}) {
    EXPECT_FALSE(dead.Has(name)) << name;
  }
  for (const char* name : {"c_total", "jvm_gc_collection_seconds_sum", "process_cpu_seconds_total",
                           "vmpulse_process_open_fds", "vmpulse_vm_up"}) {
    EXPECT_TRUE(dead.Has(name)) << name;
  }

  liveness_ = Liveness::kAlive;
  settings_.families.filter.exclude.emplace_back("vmpulse_process_.*");
  const Samples live = ScrapeStrictly();
  EXPECT_EQ(live.Sum("g") + live.Sum("u"), 2);
  EXPECT_EQ(live.Text("process_open_fds", {{"vm", "made"}}), "9");
  EXPECT_EQ(live.Text("process_cpu_seconds_total"), "9");
  EXPECT_EQ(live.Text("process_start_time_seconds"), "1700000000");
}

}  // namespace
}  // namespace vmpulse::test
