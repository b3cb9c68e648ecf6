// A VM is not harmed by misusing the library or by running out of room.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <vmpulse/catalog.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <vmpulse/vmpulse.hpp>

#include "support/segments/forked_vm.h"
#include "writer/memory/budget.h"

namespace vmpulse::test {
namespace {

std::string Refusals(const Samples& samples, const std::string& reason) {
  return samples.Text("vmpulse_library_refusals_total", {{"reason", reason}});
}

template <typename Family>
int ErrorOf(const Family& family) {
  return family ? 0 : errno;
}

// Adds 1 under each of `count` label values.
void Explode(int count) {
  const auto family = DeclareCounter("events_total", "", "id");
  family.SetLimit(SIZE_MAX);
  for (int i = 0; i < count; ++i) family.With(std::to_string(i)).Add();
}

TEST(LibraryRefusals, InvalidAndReservedNamesAreRefusedAndCounted) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const std::string too_long = std::string(200, 'a') + "_total";
    for (const char* name :
         std::array<const char*, 8>{"calls", "_total", "9_total", "a-b_total", "__a_total", "",
                                    nullptr, too_long.c_str()}) {
      EXPECT_EQ(ErrorOf(DeclareCounter(name, "")), EINVAL);
    }
    EXPECT_EQ(ErrorOf(DeclareInfo("build", "")), EINVAL);
    for (const char* name :
         {"up", "vmpulse_vm_up", "vmpulse_exporter_x", "process_open_fds", "vmpulse_library_x"}) {
      EXPECT_EQ(ErrorOf(DeclareGauge(name, "")), EINVAL);
    }
  });
  EXPECT_EQ(Refusals(samples, "bad_name"), "9");
  EXPECT_EQ(Refusals(samples, "reserved_name"), "5");
}

TEST(LibraryRefusals, InvalidLabelsAndBoundsAreRefusedAndCounted) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    for (const char* label : {"vm", "pid", "container_id", "le", "quantile", "__a", "a:b", ""}) {
      EXPECT_EQ(ErrorOf(DeclareGauge("g", "", label)), EINVAL) << label;
    }
    EXPECT_EQ(ErrorOf(DeclareGauge("g", "", "twice", "twice")), EINVAL);
    EXPECT_EQ(vmpulse_gauge_family("g", "", nullptr, 1), nullptr);
    const std::vector<const char*> many(1000, "a");
    EXPECT_EQ(vmpulse_gauge_family("g", "", many.data(), many.size()), nullptr);

    EXPECT_EQ(ErrorOf(DeclareHistogram("h", "", {2, 1})), EINVAL);
    EXPECT_EQ(ErrorOf(DeclareHistogram("h", "", {1, 1})), EINVAL);
    EXPECT_EQ(ErrorOf(DeclareHistogram("h", "", {-1})), EINVAL);
    EXPECT_EQ(ErrorOf(DeclareHistogram("h", "", {NAN})), EINVAL);
    EXPECT_EQ(ErrorOf(DeclareHistogram("h", "", {1, INFINITY})), EINVAL);
  });
  EXPECT_EQ(Refusals(samples, "bad_label"), "11");
  EXPECT_EQ(Refusals(samples, "bad_bounds"), "5");
}

TEST(LibraryRefusals, ASecondDeclarationMustHaveTheSameTypeLabelsAndBounds) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    DeclareCounter("calls_total", "First.", "kind").With("a").Add();
    DeclareCounter("calls_total", "Second.", "kind").With("a").Add();
    EXPECT_EQ(ErrorOf(DeclareCounter("calls_total", "", "site")), EEXIST);
    EXPECT_EQ(ErrorOf(DeclareFractionalCounter("calls_total", "", "kind")), EEXIST);
    EXPECT_EQ(ErrorOf(DeclareGauge("calls", "")), EEXIST);

    EXPECT_EQ(ErrorOf(DeclareHistogram("size", "", {1})), 0);
    EXPECT_EQ(ErrorOf(DeclareHistogram("size", "", {2})), EEXIST);
    EXPECT_EQ(ErrorOf(DeclareGauge("size_count", "")), EEXIST);
    EXPECT_EQ(ErrorOf(DeclareCounter("size_sum_total", "")), EEXIST);
    EXPECT_EQ(ErrorOf(DeclareGauge("size_limit", "")), 0);
  });
  EXPECT_EQ(samples.Text("calls_total"), "2");
  EXPECT_EQ(Refusals(samples, "conflict"), "6");
}

TEST(LibraryRefusals, NullHandlesAreSafeAndChangeNoSeries) {
  const auto use_empty_handles = [] {
    vmpulse_add(vmpulse_counter_get(nullptr, nullptr), 1);
    FractionalCounter().Add(1);
    Gauge().Add(1);
    Gauge().Set(1);
    Maximum().Observe(1);
    Histogram().Observe(1);
    Summary().Observe(1);
    Info().Set();
    // As if from another copy of the library.
    vmpulse_add({1 << 30}, 1);
    vmpulse_gauge_set({1 << 20}, 1);
    vmpulse_family_set_limit(nullptr, 1);
  };
  const Samples samples = RunVm([&] {
    use_empty_handles();
    vmpulse_init("vm");
    EXPECT_EQ(vmpulse_declare(nullptr), nullptr);
    vmpulse_family* counters = vmpulse_counter_family("c_total", nullptr, nullptr, 0);
    vmpulse_add(vmpulse_counter_get(counters, nullptr), 0);
    vmpulse_histogram_observe(vmpulse_histogram_get(counters, nullptr), 5);
    use_empty_handles();
  });
  EXPECT_EQ(samples.Text("c_total"), "0");
  EXPECT_EQ(samples.Sum("vmpulse_library_refusals_total"), 2);
  EXPECT_EQ(Refusals(samples, "wrong_type"), "2");
}

TEST(LibraryOverflow, PastTheDefaultLimitTotalsStayRight) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareCounter("events_total", "", "id");
    for (int i = 0; i < 30'000; ++i) family.With(std::to_string(i)).Add();
    family.With("5").Add();
  });
  EXPECT_EQ(samples.Select("events_total").size(), VMPULSE_DEFAULT_SERIES_LIMIT + 1);
  EXPECT_EQ(samples.Text("events_total", {{"id", "5"}}), "2");
  EXPECT_EQ(samples.Text("events_total", {{"id", "__overflow__"}}), "20000");
  EXPECT_EQ(samples.Text("vmpulse_library_overflows_total",
                         {{"family", "events_total"}, {"reason", "series_limit"}}),
            "20000");
}

TEST(LibraryOverflow, EnumeratedLabelsKeepTheirValuesAndARaisedLimitAdmitsFromZero) {
  const std::string name = "vmpulse_jni_handle_creations_total";
  const Samples samples = RunVm([&] {
    vmpulse_init("vm");
    vmpulse_family_set_limit(vmpulse_standard_family(name.c_str()), 0);
    vmpulse_add(vmpulse_jni_handle_creations_total(VMPULSE_HANDLE_GLOBAL, "a.so"), 1);
    vmpulse_add(vmpulse_jni_handle_creations_total(VMPULSE_HANDLE_WEAK, "a.so"), 2);
    vmpulse_family_set_limit(vmpulse_standard_family(name.c_str()), 1);
    vmpulse_add(vmpulse_jni_handle_creations_total(VMPULSE_HANDLE_WEAK, "a.so"), 4);
    vmpulse_add(vmpulse_jni_handle_creations_total(VMPULSE_HANDLE_WEAK, VMPULSE_OVERFLOW), 8);
  });
  EXPECT_EQ(samples.Text(name, {{"kind", "global"}, {"library", "__overflow__"}}), "1");
  EXPECT_EQ(samples.Text(name, {{"kind", "weak"}, {"library", "__overflow__"}}), "10");
  EXPECT_EQ(samples.Text(name, {{"kind", "weak"}, {"library", "a.so"}}), "4");
}

TEST(LibraryOverflow, AnOverlongOrUnlistedValueOverflows) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareCounter("c_total", "", Enumerated("op", {"get", "put"}), "key");
    family.With("get", std::string(1024, 'x')).Add(1);
    family.With("get", std::string(1025, 'x')).Add(2);
    family.With("delete", "k").Add(4);
  });
  EXPECT_EQ(samples.Text("c_total", {{"key", std::string(1024, 'x')}}), "1");
  EXPECT_EQ(samples.Text("c_total", {{"op", "get"}, {"key", "__overflow__"}}), "2");
  EXPECT_EQ(samples.Text("c_total", {{"op", "__overflow__"}, {"key", "__overflow__"}}), "4");
  EXPECT_EQ(samples.Text("vmpulse_library_overflows_total", {{"reason", "bad_value"}}), "2");
}

TEST(LibraryOverflow, AnOverflowGaugeAddsUpAndCannotBeSet) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareGauge("live", "", "owner");
    family.SetLimit(0);
    const Gauge first = family.With("a");
    first.Add(5);
    family.With("b").Add(2);
    first.Add(-1);
    family.With("c").Set(100);
  });
  EXPECT_EQ(samples.Text("live", {{"owner", "__overflow__"}}), "6");
}

TEST(LibraryOverflow, AFullBudgetKeepsTotalsAndRefusesNewFamilies) {
  const Samples samples = RunVm([] {
    setenv("VMPULSE_MAX_BYTES", "64K", 1);
    ASSERT_EQ(vmpulse_init("vm"), 0);
    Explode(20'000);
    const auto digit = Enumerated("a", {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"});
    EXPECT_EQ(ErrorOf(DeclareHistogram("late", "", std::vector{1.0, 2.0}, digit,
                                       Enumerated("b", digit.values))),
              ENOSPC);
    EXPECT_LE(std::filesystem::file_size(vmpulse_segment_path()), 65536);
  });
  EXPECT_EQ(samples.Sum("events_total"), 20'000);
  EXPECT_EQ(samples.Text("vmpulse_library_overflows_total", {{"reason", "no_space"}}),
            samples.Text("events_total", {{"id", "__overflow__"}}));
  EXPECT_EQ(Refusals(samples, "no_space"), "1");
}

TEST(LibraryOverflow, ALabelExplosionLeavesRoomForFamiliesThatAreFirstUsedLater) {
  const Samples samples = RunVm([] {
    setenv("VMPULSE_MAX_BYTES", "256K", 1);
    vmpulse_init("vm");
    Explode(20'000);
    vmpulse_add(vmpulse_monitor_enters_total(VMPULSE_ENTER_SLOW), 3);
    vmpulse_add(vmpulse_monitor_waits_total("Late"), 4);
  });
  EXPECT_EQ(samples.Text("vmpulse_monitor_enters_total", {{"path", "slow"}}), "3");
  EXPECT_EQ(samples.Text("vmpulse_monitor_waits_total", {{"class", "__overflow__"}}), "4");
  EXPECT_EQ(
      samples.Text("vmpulse_library_overflows_total", {{"family", "vmpulse_monitor_waits_total"}}),
      "1");
}

TEST(LibraryOverflow, AFileSizeLimitRaisesNoSignal) {
  const Samples samples = RunVm([] {
    const rlimit limit{40'000, 40'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    ASSERT_EQ(vmpulse_init("vm"), 0);
    Explode(5000);
  });
  EXPECT_EQ(samples.Sum("events_total"), 5000);
  EXPECT_GT(samples.Number("events_total", {{"id", "__overflow__"}}), 0);
}

TEST(LibraryRefusals, AMissingFolderIsAnErrorAndInitCanBeRepeated) {
  const Scratch folder;
  ForkedVm(folder / "no/such", [&] {
    EXPECT_EQ(vmpulse_init("vm"), ENOENT);
    EXPECT_EQ(vmpulse_segment_path(), nullptr);
    Explode(100);
    setenv("VMPULSE_DIR", folder.path().c_str(), 1);
    EXPECT_EQ(vmpulse_init("vm"), 0);
  }).ExpectSuccess();
  EXPECT_EQ(ReadFolder(folder).Sum("events_total"), 100);
}

TEST(LibraryRefusals, AVmThatClosesEveryDescriptorStaysAliveAndKeepsItsOwnFiles) {
  const Scratch folder;
  const Scratch other;
  const std::string own_file = other.Write("own", "mine");
  ForkedVm vm(folder.path(), [&] {
    ASSERT_EQ(vmpulse_init("vm"), 0);
    closefrom(3);
    for (int i = 0; i < 8; ++i) open(own_file.c_str(), O_RDWR);
    Explode(5000);
    Pause();
  });
  vm.AwaitPause();
  const Samples samples = ReadFolder(folder);
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "1");
  EXPECT_EQ(samples.Select("events_total").size(), 5000);
  EXPECT_EQ(Contents(own_file), "mine");
  vm.ExpectSuccess();
}

TEST(LibraryRefusals, OutputToAClosedStandardStreamDoesNotLandInTheSegment) {
  const Samples samples = RunVm([] {
    for (const int fd : {0, 1, 2}) close(fd);
    vmpulse_init("vm");
    for (const int fd : {0, 1, 2}) EXPECT_EQ(write(fd, "oops", 4), -1);
  });
  EXPECT_EQ(samples.Text("vmpulse_vm_clean_exit"), "1");
}

TEST(LibraryRefusals, NoiseWrittenOverTheSegmentDoesNotHarmTheVm) {
  const Scratch folder;
  ForkedVm(folder.path(), [] {
    ASSERT_EQ(vmpulse_init("vm"), 0);
    Explode(500);
    const std::string noise(std::filesystem::file_size(vmpulse_segment_path()), '\xff');
    std::fstream(vmpulse_segment_path(), std::ios::in | std::ios::out) << noise;
    Explode(5000);
  }).ExpectSuccess();
}

TEST(LibraryRefusals, TheBudgetIsReadAsPeopleWriteIt) {
  using segment::ParseBudget;
  for (const char* text : {"33554432", "32M", "32m", "32Mi", "32 MiB", "32MB", "32768K"}) {
    EXPECT_EQ(ParseBudget(text), 32 << 20) << text;
  }
  EXPECT_EQ(ParseBudget("1"), 64 << 10);
  EXPECT_EQ(ParseBudget("99999999999999999999999M"), 256 << 20);
  for (const char* text : {"lots", "-1", "1.5M"})
    EXPECT_EQ(ParseBudget(text), std::nullopt) << text;

  const Samples samples = RunVm([] {
    setenv("VMPULSE_MAX_BYTES", "lots", 1);
    EXPECT_EQ(vmpulse_init("vm"), 0);
  });
  EXPECT_EQ(Refusals(samples, "bad_setting"), "1");
}

}  // namespace
}  // namespace vmpulse::test
