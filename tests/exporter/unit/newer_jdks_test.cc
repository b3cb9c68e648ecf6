// JDKs that CI does not have. Each hsperfdata file comes with what its JVM's management beans said
// just before it was saved.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "common/text.h"
#include "discovery/named_files.h"
#include "format/known_jdks.h"
#include "model/snapshot/snapshot.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

std::string NewerFixture(const std::string& name) {
  return Contents(Fixture("newer_jdks/" + name));
}

std::vector<std::string> WarningsAbout(const std::string& perfdata) {
  const Scratch folder;
  const NamedFiles files({folder.Write("7", perfdata)});
  return Warnings(Snapshot(files.vms(), {}).vms().at(0));
}

// Replaces the two digits of the version. A text follows the name of its counter.
std::string WithJavaVersion(std::string perfdata, const std::string& version) {
  const std::string name = "java.vm.specification.version";
  return perfdata.replace(perfdata.find_first_not_of('\0', perfdata.find(name) + name.size()), 2,
                          version);
}

class NewerJdk : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, NewerJdk,
                         testing::Values("jdk26-serial", "jdk26-parallel", "jdk26-g1",
                                         "jdk27-serial", "jdk27-parallel", "jdk27-g1", "jdk27-zgc",
                                         "jdk27-shenandoah"));

TEST_P(NewerJdk, SizesAndCollectionsAgreeWithTheBeans) {
  const std::string perfdata = NewerFixture(GetParam() + ".perfdata");
  const std::string beans = NewerFixture(GetParam() + ".beans");
  const Samples samples = ReadBytes(perfdata);
  for (const std::string_view line : Split(beans, "\n")) {
    const Sample bean = ParseSample(std::string(line));
    const double number = samples.Number(bean.name, bean.labels);
    const bool is_exact = bean.name.ends_with("_committed_bytes") ||
                          bean.name.ends_with("_max_bytes") || bean.name.ends_with("_count");
    if (std::isnan(number) || !(is_exact || bean.name.ends_with("_used_bytes"))) continue;
    EXPECT_NEAR(number, std::stod(bean.value), is_exact ? 0 : 3 << 20) << line;
  }
  EXPECT_GT(samples.Number("jvm_memory_max_bytes"), 0);
  EXPECT_THAT(WarningsAbout(perfdata), testing::IsEmpty());
}

TEST(NewerJdks, EveryGroupOfThreadsHasItsCpuTime) {
  std::set<std::string> groups;
  const Samples samples = ReadBytes(NewerFixture("jdk26-g1.perfdata"));
  for (const Sample& sample : samples.Select("vmpulse_hotspot_thread_cpu_seconds_total")) {
    groups.insert(sample.labels.at("group"));
  }
  EXPECT_THAT(groups, testing::UnorderedElementsAre("gc_conc_mark", "gc_conc_refine",
                                                    "gc_conc_refine_control", "gc_parallel_workers",
                                                    "gc_service", "vm"));
}

TEST(NewerJdks, AnUnknownOneKeepsWhatItStatesAndLosesWhatIsDerived) {
  const std::string known = Contents(Fixture("jdk21-serial.perfdata"));
  const std::string next = std::to_string(kNewestKnownJdk + 1);
  for (const auto& [version, cause] :
       {std::pair<std::string, std::string>(next, "it runs JDK " + next),
        {"??", "its hsperfdata gives no Java version"}}) {
    const std::string unknown = WithJavaVersion(known, version);
    const Samples samples = ReadBytes(unknown);
    const Samples all = ReadBytes(known);
    std::set<std::string> lost;
    for (const Sample& sample : all.all()) {
      if (samples.Text(sample.name, sample.labels) != sample.value) lost.insert(sample.name);
    }
    EXPECT_THAT(lost, testing::UnorderedElementsAre(
                          "jvm_classes_currently_loaded", "jvm_classes_loaded_total",
                          "jvm_classes_unloaded_total", "jvm_gc_collection_seconds_count",
                          "jvm_gc_collection_seconds_sum", "jvm_memory_committed_bytes",
                          "jvm_memory_max_bytes", "jvm_memory_used_bytes",
                          "jvm_memory_pool_committed_bytes", "jvm_memory_pool_max_bytes",
                          "jvm_memory_pool_used_bytes", "vmpulse_gc_collections_total",
                          "vmpulse_gc_survival_ratio", "vmpulse_gc_surviving_bytes",
                          "vmpulse_hotspot_class_loaded_bytes_total",
                          "vmpulse_hotspot_compiled_bytecode_bytes_total",
                          "vmpulse_hotspot_tlab_wasted_bytes", "vmpulse_monitors_inflated"));
    for (const std::string& name : lost) EXPECT_FALSE(samples.Has(name)) << name;
    EXPECT_THAT(WarningsAbout(unknown), testing::ElementsAre(testing::HasSubstr(cause)));
  }
}

// The generations of this JDK's Parallel share one range, so their maxima add up to more than -Xmx.
TEST(NewerJdks, ParallelOnJdk28HasNoMaximumFromTheOldFormula) {
  const Samples samples = ReadBytes(NewerFixture("jdk28-parallel.perfdata"));
  EXPECT_THAT(samples.Text("jvm_memory_max_bytes"), testing::AnyOf("absent", "134217728"));
  EXPECT_GT(samples.Sum("vmpulse_gc_pauses_total"), 0);
}

}  // namespace
}  // namespace vmpulse::test
