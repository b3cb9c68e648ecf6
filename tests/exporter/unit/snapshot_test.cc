// Identity, merging, disputes over names, filters and the series limit.
#include "model/snapshot/snapshot.h"

#include <gmock/gmock.h>

#include <bit>
#include <deque>

#include "discovery/containers.h"
#include "discovery/formats.h"
#include "format/layout.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using config::Pattern;

class SnapshotTest : public testing::Test {
 protected:
  // A source with one family, whose series are k="0", k="1" and so on.
  Vm::Part Part(const std::string& name, Type type, const std::vector<double>& values,
                const Source* source = SegmentFormat().source()) {
    MetricSet& set = sets_.emplace_back();
    MetricFamily& family =
        set.families.emplace_back(name, "Help.", type, std::array{std::string_view("k")});
    for (uint32_t i = 0; i < values.size(); ++i) {
      const std::string value = std::to_string(i);
      family.Add(std::array{std::string_view(value)}, static_cast<uint32_t>(set.cells.size()), i);
      set.cells.push_back(type == Type::kCounter ? static_cast<uint64_t>(values[i])
                                                 : std::bit_cast<uint64_t>(values[i]));
      if (segment::HasSum(type)) set.cells.push_back(1);
    }
    family.Sort();
    return {source, &set};
  }

  Vm& Add(const std::string& name, std::vector<Vm::Part> parts,
          Liveness liveness = Liveness::kAlive) {
    return vms_.emplace_back(Vm{.name = name,
                                .pid = "1",
                                .parts = std::move(parts),
                                .liveness = liveness,
                                .discovery_order = vms_.size()});
  }

  Samples Scrape() { return Samples(Render(vms_, settings_)); }

  std::deque<MetricSet> sets_;
  std::vector<Vm> vms_;
  config::Settings settings_;
};

TEST_F(SnapshotTest, ARestartedVmReplacesItsDeadPredecessors) {
  Add("a", {Part("g", Type::kGauge, {1})}, Liveness::kDead);
  Add("a", {Part("g", Type::kGauge, {2})}, Liveness::kDead);
  EXPECT_EQ(Scrape().Text("g"), "2");
  Add("a", {Part("g", Type::kGauge, {3})});
  EXPECT_EQ(Scrape().Text("g"), "3");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "1");
}

TEST_F(SnapshotTest, ASuccessorTellsOfACrashThatNoScrapeSaw) {
  const std::string name = "vmpulse_vm_predecessor_clean_exit";
  Add("a", {});
  Add("a", {}, Liveness::kDead);
  Add("b", {}, Liveness::kDead).clean_exit = false;
  EXPECT_EQ(Scrape().Text(name), "absent");
  Add("a", {}, Liveness::kDead).clean_exit = true;
  EXPECT_EQ(Scrape().Text(name, {{"vm", "a"}}), "1");
  Add("a", {}, Liveness::kDead).clean_exit = false;
  Add("a", {}, Liveness::kDead).clean_exit = true;
  EXPECT_EQ(Scrape().Text(name, {{"vm", "a"}}), "0");
}

TEST_F(SnapshotTest, OfTwoLiveVmsWithTheSameLabelsTheLaterIsWithheldWhateverItClaims) {
  Add("a", {Part("g", Type::kGauge, {1})}).start_time = 2000;
  Add("a", {Part("g", Type::kGauge, {2})}).start_time = 1000;
  EXPECT_EQ(Scrape().Text("g"), "1");
  const Snapshot snapshot(vms_, {});
  EXPECT_THAT(Warnings(snapshot.vms().at(1)),
              testing::Contains(testing::HasSubstr("VMPULSE_NAME")));

  vms_.back().container_id = "ns-1";
  EXPECT_EQ(Scrape().Text("g", {{"container_id", "ns-1"}}), "2");
}

TEST_F(SnapshotTest, UnknownLivenessIsAbsentAndTheValuesAreServed) {
  Add("a", {Part("g", Type::kGauge, {1})}, Liveness::kUnknown);
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up"), "absent");
  EXPECT_EQ(Scrape().Text("g"), "1");
}

TEST_F(SnapshotTest, CopiesOfTheLibraryInOneProcessAddUp) {
  Add("a",
      {Part("c_total", Type::kCounter, {1, 2}), Part("c_total", Type::kFractionalCounter, {0.5}),
       Part("s", Type::kSummary, {1.5}), Part("s", Type::kSummary, {2}),
       Part("m", Type::kMaximum, {3}), Part("m", Type::kMaximum, {8}),
       Part("g", Type::kGauge, {1, 5}), Part("g", Type::kGauge, {2})});
  const Samples samples = Scrape();
  EXPECT_EQ(samples.Text("c_total", {{"k", "0"}}), "1.5");
  EXPECT_EQ(samples.Text("c_total", {{"k", "1"}}), "2");
  EXPECT_EQ(samples.Text("s_sum"), "3.5");
  EXPECT_EQ(samples.Text("s_count"), "2");
  EXPECT_EQ(samples.Text("m"), "8");
  EXPECT_EQ(samples.Text("g"), "5") << "k=0 has two values, and so no right one";
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"reason", "conflict"}}), "1");
}

TEST_F(SnapshotTest, AGaugeThatSeveralCopiesSetIsLeftOutEvenIfTheyAgree) {
  const std::string name = "vmpulse_monitors_inflated";
  Add("a", {Part(name, Type::kGauge, {4, 1}), Part(name, Type::kGauge, {4, 2}),
            Part(name, Type::kGauge, {4, 1})});
  EXPECT_EQ(Scrape().Text(name), "absent");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_dropped_series"), "2");
  EXPECT_THAT(Warnings(Snapshot(vms_, {}).vms().at(0)),
              testing::ElementsAre(testing::HasSubstr("set each gauge from one copy")));
}

TEST_F(SnapshotTest, SizesThatContradictEachOtherAreLeftOutWhateverTheirSources) {
  Add("a", {Part("jvm_memory_pool_used_bytes", Type::kGauge, {5, 9, 5, 5}),
            Part("jvm_memory_pool_committed_bytes", Type::kGauge, {5, 8, 7, 7}),
            Part("jvm_memory_pool_max_bytes", Type::kGauge, {5, 10, -1, 6},
                 hotspot::PerfDataFormat().source())});
  const Samples samples = Scrape();
  const auto sizes = [&samples](const std::string& pool) {
    std::string text;
    for (const std::string size : {"used", "committed", "max"}) {
      text += samples.Text("jvm_memory_pool_" + size + "_bytes", {{"k", pool}}) + " ";
    }
    return text;
  };
  EXPECT_EQ(sizes("0"), "5 5 5 ");
  EXPECT_EQ(sizes("1"), "absent absent 10 ");
  EXPECT_EQ(sizes("2"), "5 7 -1 ");
  EXPECT_EQ(sizes("3"), "5 absent absent ");
}

TEST_F(SnapshotTest, ACounterStaysWithHsperfdataAndAGaugeComesFromTheSegment) {
  Add("a", {Part("c_total", Type::kCounter, {1, 2}), Part("g", Type::kGauge, {3}),
            Part("c_total", Type::kCounter, {100}, hotspot::PerfDataFormat().source()),
            Part("g", Type::kGauge, {300, 400}, hotspot::PerfDataFormat().source())});
  const Samples samples = Scrape();
  EXPECT_EQ(samples.Text("c_total", {{"k", "0"}}), "100");
  EXPECT_EQ(samples.Text("c_total", {{"k", "1"}}), "2");
  EXPECT_EQ(samples.Text("g", {{"k", "0"}}), "3");
  EXPECT_EQ(samples.Text("g", {{"k", "1"}}), "400");
}

TEST_F(SnapshotTest, ALaterVmCannotTakeANameFromAnEarlierOne) {
  Add("z", {Part("size", Type::kSummary, {1})});
  Add("a", {Part("size", Type::kGauge, {1}), Part("size_count", Type::kGauge, {1}),
            Part("size_total", Type::kCounter, {1}), Part("fine", Type::kGauge, {1})});
  const Samples samples = Scrape();
  EXPECT_EQ(samples.Text("size_count", {{"vm", "z"}}), "1");
  EXPECT_EQ(samples.Text("fine"), "1");
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"vm", "a"}, {"reason", "conflict"}}), "3");
}

TEST_F(SnapshotTest, ADocumentedFamilyKeepsItsTypeEvenAgainstAnEarlierVm) {
  Add("squatter", {Part("jvm_threads_current", Type::kSummary, {1})});
  Add("jvm", {Part("jvm_threads_current", Type::kGauge, {6}, hotspot::PerfDataFormat().source())});
  EXPECT_EQ(Scrape().Text("jvm_threads_current"), "6");
  EXPECT_FALSE(Scrape().Has("jvm_threads_current_count"));
}

TEST_F(SnapshotTest, TheLimitKeepsTheOldestSeriesAndSaysWhatItDropped) {
  Add("big", {Part("g", Type::kGauge, std::vector<double>(20, 1))});
  Add("small", {Part("g", Type::kGauge, {1})});
  settings_.vms.series_limit = 5;
  const Samples samples = Scrape();
  EXPECT_EQ(samples.Select("g", {{"vm", "big"}}).size(), 5);
  EXPECT_EQ(samples.Text("g", {{"k", "4"}}), "1");
  EXPECT_EQ(samples.Text("g", {{"vm", "small"}}), "1");
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series"), "15");
  EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "big"}}), "1");
}

TEST_F(SnapshotTest, ExcludedFamiliesDoNotCountTowardTheLimit) {
  Add("a", {Part("noisy", Type::kGauge, {1, 1, 1}), Part("wanted", Type::kGauge, {1, 1})});
  settings_.vms.series_limit = 2;
  settings_.families.filter.exclude = {Pattern("noisy")};
  EXPECT_EQ(Scrape().Sum("wanted"), 2);
  EXPECT_EQ(Scrape().Text("vmpulse_vm_dropped_series"), "absent");
}

TEST_F(SnapshotTest, FamilyFiltersMatchWholeNamesAndSpareTheStatus) {
  Add("a", {Part("gc", Type::kGauge, {1}), Part("gc_more", Type::kGauge, {1}),
            Part("jvm_x", Type::kGauge, {1})});
  settings_.families.filter.include = {Pattern("gc"), Pattern("jvm_.*")};
  settings_.families.jvm_names = false;
  const Samples samples = Scrape();
  EXPECT_THAT(samples.all(), testing::ElementsAre(testing::Field(&Sample::name, "gc"),
                                                  testing::Field(&Sample::name, "vmpulse_vm_up")));
}

TEST_F(SnapshotTest, VmsAreRenamedByTheFirstMatchingRuleAndThenFiltered) {
  for (const char* name : {"shop-1.2", "tool-1", "other"}) Add(name, {});
  settings_.vms.rename = {{Pattern("(.+)-[0-9.]+"), "${1}_app"}, {Pattern("shop.*"), "unused"}};
  settings_.vms.filter.exclude = {Pattern("tool_app")};
  const Samples samples = Scrape();
  EXPECT_EQ(samples.Select("vmpulse_vm_up").size(), 2);
  EXPECT_EQ(samples.Text("vmpulse_vm_up", {{"vm", "shop_app"}}), "1");
}

TEST_F(SnapshotTest, AConstantLabelYieldsToAFamilysOwn) {
  Add("a", {Part("g", Type::kGauge, {1})});
  settings_.labels = {{"k", "constant"}, {"zone", "a\"b"}};
  EXPECT_EQ(Scrape().Text("g", {{"k", "0"}, {"zone", "a\"b"}}), "1");
  EXPECT_EQ(Scrape().Text("vmpulse_vm_up", {{"k", "constant"}}), "1");
}

TEST(ContainerId, IsFoundInEachRuntimesCgroupPath) {
  const std::string id = std::string(60, 'a') + "09bf";
  for (const std::string& cgroups :
       {"12:cpu:/docker/" + id + "\n0::/\n", "0::/system.slice/docker-" + id + ".scope\n",
        "0::/kubepods.slice/kubepods-pod1f_2e.slice/cri-containerd-" + id + ".scope\n",
        "0::/machine.slice/libpod-" + id + ".scope/container\n",
        "0::/docker/" + std::string(64, 'c') + "/kubepods/pod1/" + id + "\n"}) {
    EXPECT_EQ(ContainerIdInCgroups(cgroups), id) << cgroups;
  }
  EXPECT_EQ(ContainerIdInCgroups("0::/system.slice/tomcat.service\n"), "");
}

}  // namespace
}  // namespace vmpulse::test
