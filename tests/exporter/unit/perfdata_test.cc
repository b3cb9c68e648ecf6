// Real hsperfdata files, each with jstat's reading of it.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "common/text.h"
#include "common/unique_fd.h"
#include "format/jvm_name.h"
#include "formats/hotspot/format.h"
#include "formats/hotspot/perfdata_reader.h"
#include "support/segments/hand_made_segment.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

constexpr size_t kAccessible = 7;
constexpr size_t kEntryCount = 28;
constexpr size_t kFirstEntry = 32;

std::string Bytes(const std::string& jvm) { return Contents(Fixture(jvm + ".perfdata")); }

Samples Read(const std::string& jvm) { return ReadBytes(Bytes(jvm)); }

// A number follows its name, at the next multiple of 8.
std::string WithCounter(const std::string& bytes, const std::string& name, int64_t value) {
  return Patched(bytes, (bytes.find(name + '\0') + name.size() + 8) / 8 * 8, value);
}

class PerfDataFixture : public testing::TestWithParam<std::string> {};

TEST_P(PerfDataFixture, EveryCounterReadsAsJstatReadsIt) {
  const UniqueFd fd(open(Fixture(GetParam() + ".perfdata").c_str(), O_RDONLY));
  FileView file(fd.get(), hotspot::kMaxFileBytes);
  hotspot::PerfIndex index;
  index.Update(file);
  const hotspot::PerfCounters counters(index, file);

  const std::string jstat = Contents(Fixture(GetParam() + ".jstat"));
  int compared = 0;
  for (const std::string_view line : Split(jstat, "\n")) {
    const std::string_view name = line.substr(0, line.find('='));
    const std::string_view value = line.substr(name.size() + 1);
    if (name.starts_with("sun.perfdata.") || value.starts_with('-')) continue;  // not counters
    const auto number = counters.Level(name);
    EXPECT_EQ(number ? std::to_string(*number) : '"' + counters.Text(name) + '"', value) << name;
    ++compared;
  }
  EXPECT_GT(compared, 100);
}

INSTANTIATE_TEST_SUITE_P(, PerfDataFixture,
                         testing::Values("jdk08-cms", "jdk08-g1", "jdk11-parallel", "jdk11-zgc",
                                         "jdk17-g1", "jdk17-shenandoah", "jdk21-serial",
                                         "jdk25-serial", "jdk25-zgc"));

TEST(PerfData, DerivedValuesFollowFromTheCounters) {
  const Samples samples = Read("jdk17-g1");
  EXPECT_EQ(samples.Number("jvm_classes_loaded_total", {{"vm", "W"}, {"pid", "7"}}), 112 + 663);
  EXPECT_EQ(samples.Text("vmpulse_monitors_inflated"), "5");
  EXPECT_EQ(samples.Text("vmpulse_safepoint_seconds_total"), "0.043568389");
  EXPECT_EQ(samples.Text("vmpulse_vm_start_time_seconds"), "1798197728.869");
  EXPECT_EQ(samples.Number("jvm_memory_max_bytes"), 256 << 20);
  EXPECT_EQ(samples.Number("jvm_memory_committed_bytes"), 256 << 20);
  EXPECT_EQ(samples.Number("vmpulse_gc_survival_ratio"), 3221544.0 / (19660800.0 * 8));
  EXPECT_EQ(Read("jdk08-cms").Text("vmpulse_monitors_inflated"), "2") << "MonExtant says 128";
}

TEST(PerfData, WhatAJvmLacksIsAbsentAndNotZero) {
  const Samples samples = Read("jdk25-serial");
  EXPECT_EQ(samples.Text("vmpulse_monitor_inflations_total"), "absent");
  EXPECT_EQ(samples.Text("vmpulse_monitors_inflated"), "absent");
  EXPECT_EQ(samples.Text("vmpulse_hotspot_thread_cpu_seconds_total", {{"group", "vm"}}),
            "0.050942983");
  EXPECT_EQ(Read("jdk11-zgc").Text("vmpulse_gc_pauses_total"), "absent");
}

TEST(PerfData, StaleHeapUseDoesNotGoOutUnderTheStandardName) {
  for (const char* jvm : {"jdk11-zgc", "jdk25-zgc", "jdk25-serial"}) {
    const Samples samples = Read(jvm);
    EXPECT_EQ(samples.Text("jvm_memory_used_bytes"), "absent") << jvm;
    EXPECT_EQ(samples.Text("jvm_memory_pool_used_bytes"), "absent") << jvm;
    EXPECT_GT(samples.Number("vmpulse_hotspot_last_gc_heap_used_bytes"), 0) << jvm;
  }
  EXPECT_EQ(Read("jdk21-serial").Number("jvm_memory_used_bytes"), 1427120 + 2076664 + 7166488);
}

TEST(PerfData, CountsOfPhasesAreNotCalledCollections) {
  const Samples shenandoah = Read("jdk17-shenandoah");
  EXPECT_EQ(shenandoah.Text("vmpulse_gc_pauses_total"), "absent");
  EXPECT_EQ(shenandoah.Text("jvm_gc_collection_seconds_count"), "absent");

  const Samples cms = Read("jdk08-cms");
  EXPECT_EQ(cms.Text("vmpulse_gc_collections_total"), "7");
  EXPECT_EQ(cms.Text("jvm_gc_collection_seconds_count"), "7");
  EXPECT_EQ(cms.Text("vmpulse_gc_pauses_total", {{"kind", "unspecified"}}), "1");

  const Samples z = Read("jdk25-zgc");
  EXPECT_EQ(z.Text("vmpulse_gc_collections_total"), "absent");
  EXPECT_EQ(z.Text("vmpulse_gc_pauses_total", {{"kind", "major"}}), "22");
  EXPECT_EQ(z.Number("jvm_memory_max_bytes"), 256 << 20);
}

TEST(PerfData, TheSurvivalRatioIsAbsentWhereItWouldBeWrong) {
  const std::string serial = Bytes("jdk21-serial");
  const auto ratio = [](const std::string& bytes) {
    return ReadBytes(bytes).Text("vmpulse_gc_survival_ratio");
  };
  EXPECT_NE(ratio(serial), "absent");
  EXPECT_EQ(ratio(WithCounter(serial, "sun.gc.tlab.alloc", 4'000'000)), "absent");
  EXPECT_EQ(ratio(WithCounter(serial, "sun.gc.policy.desiredSurvivorSize", 1000)), "absent");
  EXPECT_EQ(ratio(WithCounter(serial, "sun.gc.collector.1.lastEntryTime", 9'000'000'000)),
            "absent");
  EXPECT_EQ(ratio(Bytes("jdk08-g1")), "absent");
}

TEST(PerfData, ObjectsThatAreBeingCopiedAreNotCountedTwice) {
  std::string bytes = Bytes("jdk21-serial");
  for (const char* used :
       {"sun.gc.generation.0.space.1.used", "sun.gc.generation.0.space.2.used"}) {
    bytes = WithCounter(bytes, used, 1 << 20);
  }
  const Samples samples = ReadBytes(bytes);
  EXPECT_EQ(samples.Text("jvm_memory_used_bytes"), "absent");
  EXPECT_EQ(samples.Text("jvm_memory_pool_used_bytes", {{"pool", "Survivor Space"}}), "absent");
  EXPECT_EQ(samples.Text("jvm_memory_pool_used_bytes", {{"pool", "Tenured Gen"}}), "7166488");
  EXPECT_EQ(samples.Text("jvm_memory_committed_bytes"),
            Read("jdk21-serial").Text("jvm_memory_committed_bytes"));
}

TEST(PerfData, NoSumIsMadeOfSizesThatAreHalfUpdated) {
  const Samples grown =
      ReadBytes(WithCounter(Bytes("jdk21-serial"), "sun.gc.generation.1.space.0.capacity", 4096));
  const Samples moved =
      ReadBytes(WithCounter(Bytes("jdk17-g1"), "sun.gc.generation.0.space.0.capacity", 1 << 20));
  for (const Samples* samples : {&grown, &moved}) {
    EXPECT_EQ(samples->Text("jvm_memory_used_bytes"), "absent");
    EXPECT_EQ(samples->Text("jvm_memory_committed_bytes"), "absent");
    EXPECT_GT(samples->Number("jvm_memory_max_bytes"), 0);
  }
}

TEST(PerfData, ACollectionIsCountedTogetherWithItsTime) {
  const Samples samples =
      ReadBytes(WithCounter(Bytes("jdk08-cms"), "sun.gc.collector.0.lastEntryTime", 9'000'000'000));
  EXPECT_EQ(samples.Text("jvm_gc_collection_seconds_count"), "6") << "the seventh is under way";
  EXPECT_EQ(samples.Text("vmpulse_gc_pauses_total", {{"kind", "minor"}}), "6");
}

TEST(PerfData, ACounterThatARaceSetsBackDoesNotFall) {
  const Scratch folder;
  const UniqueFd fd(open(folder.Write("7", Bytes("jdk17-g1")).c_str(), O_RDONLY));
  hotspot::PerfDataReader reader(7);
  for (const int64_t parks : {200, 190}) {
    folder.Write("7", WithCounter(Bytes("jdk17-g1"), "sun.rt._sync_Parks", parks));
    ReadAgain(reader, fd.get());
    const Samples samples(Render(
        {{.name = "W", .parts = {{hotspot::PerfDataFormat().source(), &reader.metrics()}}}}));
    EXPECT_EQ(samples.Text("vmpulse_monitor_parks_total"), "200");
  }
}

TEST(PerfData, AnEntryThatIsCountedButNotYetWrittenIsNoDamage) {
  const Samples samples = ReadBytes(Patched<int32_t>(Bytes("jdk17-g1"), kEntryCount, 1000));
  EXPECT_EQ(samples.Text("vmpulse_safepoints_total"), "7");
}

TEST(PerfData, EachKindOfDamageHasItsReason) {
  const std::string good = Bytes("jdk17-g1");
  for (const size_t size : {2U, 31U, 5000U})
    EXPECT_EQ(ReasonFor(good.substr(0, size)), "truncated");
  EXPECT_EQ(ReasonFor(Patched<char>(good, 5, 3)), "version");
  EXPECT_EQ(ReasonFor(Patched<char>(good, kAccessible, 0)), "empty");
  EXPECT_EQ(ReasonFor(Patched<int32_t>(good, kFirstEntry, -8)), "damaged");
  EXPECT_EQ(ReasonFor(Patched<int32_t>(good, kFirstEntry + 4, 1 << 20)), "damaged");
  EXPECT_EQ(ReasonFor(Patched<int32_t>(good, kFirstEntry + 16, -1)), "damaged");
}

RC_GTEST_PROP(PerfData, ACountIsReadBackExactlyOrIsAbsentIfNoJvmCouldHaveIt, (int64_t count)) {
  const Samples samples = ReadBytes(WithCounter(Bytes("jdk17-g1"), "sun.rt.safepoints", count));
  const bool is_possible = count >= 0 && count <= int64_t{1} << 61;
  RC_ASSERT(samples.Text("vmpulse_safepoints_total") ==
            (is_possible ? std::to_string(count) : "absent"));
}

RC_GTEST_PROP(PerfData, AnyDamageGivesARefusalOrValidText, ()) {
  std::string bytes = Bytes(*rc::gen::element("jdk11-parallel", "jdk17-g1", "jdk25-zgc"));
  const auto offset = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, 13'000));
  for (int changes = *rc::gen::inRange(1, 30); changes > 0; --changes) {
    bytes.at(*offset) = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>());
  }
  RC_ASSERT(ReasonFor(bytes) != "system");  // which throws on text that is not valid
}

TEST(PerfData, AJvmIsNamedAfterItsProgramAndNeverAfterAnArgument) {
  using segment::NameOfJvm;
  EXPECT_EQ(NameOfJvm("com.acme.Main --password x.jar", "/app/lib.jar"), "com.acme.Main");
  EXPECT_EQ(NameOfJvm("/opt/shop-1.2.jar secret", "/opt/shop-1.2.jar"), "shop-1.2");
  EXPECT_EQ(NameOfJvm("/my apps/big shop.war /secret", "/my apps/big shop.war"), "big shop");
  EXPECT_EQ(NameOfJvm("acme.app/com.acme.Main a/secret", ""), "com.acme.Main");
  EXPECT_EQ(NameOfJvm("/my app/a.jar x", "/my app/a.jar:agent.jar"), "a");
  EXPECT_EQ(NameOfJvm("Main", "M"), "Main");
  EXPECT_EQ(NameOfJvm("", "."), "java");
}

TEST(PerfData, ASourceFileOrALauncherNamesAJvmThatHasNoMainClassOfItsOwn) {
  for (const std::string launcher : {"jdk.compiler/com.sun.tools.javac.launcher.Main",
                                     "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
                                     "com.sun.tools.javac.launcher.Main"}) {
    const auto name = [&launcher](const std::string& arguments, bool has_source_option) {
      return std::string(segment::NameOfJvm(launcher + arguments, "", has_source_option));
    };
    EXPECT_EQ(name(" Billing.java", false), "Billing");
    EXPECT_EQ(name(" /my apps/a.java.d/Billing.java", false), "Billing");
    EXPECT_EQ(name(" src/Billing.java /secret.java x", false), "Billing");
    EXPECT_EQ(name(" src/Billing.java /secret.java", true), "Billing");
    EXPECT_EQ(name(" ./invoice /secret.java x", true), "invoice");
    EXPECT_EQ(name("", false), "java");
  }
  EXPECT_EQ(segment::NameOfLauncher("/usr/bin/jsvc (deleted)"), "jsvc");
  EXPECT_EQ(segment::NameOfLauncher(""), "java");
}

}  // namespace
}  // namespace vmpulse::test
