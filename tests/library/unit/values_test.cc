// What a VM writes is what the exporter reads.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/stat.h>
#include <vmpulse/catalog.h>

#include <array>
#include <cfloat>
#include <cmath>
#include <set>
#include <vmpulse/vmpulse.hpp>

#include "format/catalog.h"
#include "support/segments/forked_vm.h"

namespace vmpulse::test {
namespace {

TEST(LibraryValues, CountersAreExactAbove2To53) {
  const Samples samples = RunVm([] {
    ASSERT_EQ(vmpulse_init("vm"), 0);
    const std::array names = {"kind"};
    const std::array values = {"static"};
    vmpulse_family* family = vmpulse_counter_family("calls_total", "Calls.", names.data(), 1);
    vmpulse_add(vmpulse_counter_get(family, values.data()), uint64_t{1} << 63);
    vmpulse_add(vmpulse_counter_get(family, values.data()), 1);
  });
  EXPECT_EQ(samples.Text("calls_total", {{"vm", "vm"}, {"kind", "static"}}), "9223372036854775809");
}

TEST(LibraryValues, FractionalCountersIgnoreNegativeInfiniteAndNanAmounts) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const FractionalCounter seconds = DeclareFractionalCounter("busy_total", "").With();
    for (const double amount : {0.25, -1.0, double{NAN}, double{INFINITY}, 1.5})
      seconds.Add(amount);
    DeclareCounter("whole_total", "").With().Add(-1);
  });
  EXPECT_EQ(samples.Text("busy_total"), "1.75");
  EXPECT_EQ(samples.Text("vmpulse_library_ignored_amounts_total"), "4");
  EXPECT_EQ(samples.Text("whole_total"), "0");
}

TEST(LibraryValues, GaugesAreAbsentUntilGivenAValue) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareGauge("level", "", "case");
    static_cast<void>(family.With("untouched"));
    family.With("zero").Set(0);
    family.With("negative").Add(-2.5);
    family.With("back_to_zero").Add(3);
    family.With("back_to_zero").Add(-3);
    family.With("cleared").Set(1);
    family.With("cleared").Clear();
  });
  EXPECT_EQ(samples.Select("level").size(), 3);
  EXPECT_EQ(samples.Text("level", {{"case", "zero"}}), "0");
  EXPECT_EQ(samples.Text("level", {{"case", "negative"}}), "-2.5");
  EXPECT_EQ(samples.Text("level", {{"case", "back_to_zero"}}), "0");
}

TEST(LibraryValues, MaximaKeepTheLargestEvenIfItIsNegative) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareMaximum("deepest", "", "case");
    static_cast<void>(family.With("untouched"));
    for (const double value : {3.0, 9.0, 4.0}) family.With("positive").Observe(value);
    for (const double value : {-7.0, -3.0, -5.0}) family.With("negative").Observe(value);
  });
  EXPECT_EQ(samples.Text("deepest", {{"case", "untouched"}}), "absent");
  EXPECT_EQ(samples.Text("deepest", {{"case", "positive"}}), "9");
  EXPECT_EQ(samples.Text("deepest", {{"case", "negative"}}), "-3");
}

TEST(LibraryValues, HistogramBoundsAreInclusiveAndBucketsCumulative) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Histogram sizes = DeclareHistogram("size", "", {1, 10}).With();
    for (const double value : {0.0, 1.0, 1.5, 10.0, 11.0, -1.0}) sizes.Observe(value);
  });
  EXPECT_EQ(samples.Text("size_bucket", {{"le", "1.0"}}), "2");
  EXPECT_EQ(samples.Text("size_bucket", {{"le", "10.0"}}), "4");
  EXPECT_EQ(samples.Text("size_bucket", {{"le", "+Inf"}}), "5");
  EXPECT_EQ(samples.Text("size_count"), "5");
  EXPECT_EQ(samples.Text("size_sum"), "23.5");
}

RC_GTEST_PROP(LibraryValues, AValueFallsInTheFirstBucketWhoseBoundItDoesNotPass, ()) {
  // Many share an exponent, and some are at the ends of the range.
  const auto number =
      rc::gen::oneOf(rc::gen::map(rc::gen::inRange(0, 200), [](int n) { return n / 8.0; }),
                     rc::gen::element(0.0, DBL_TRUE_MIN, DBL_MIN, 1e-300, 1e300));
  const auto bounds = *rc::gen::nonEmpty(rc::gen::container<std::set<double>>(number));
  auto values = *rc::gen::container<std::vector<double>>(number);
  values.push_back(-0.0);
  const Samples samples = RunVm([&] {
    vmpulse_init("vm");
    const Histogram histogram =
        DeclareHistogram("h", "", std::vector(bounds.begin(), bounds.end())).With();
    for (const double value : values) histogram.Observe(value);
  });
  RC_ASSERT(samples.Select("h_bucket").size() == bounds.size() + 1);
  for (const Sample& bucket : samples.Select("h_bucket")) {
    const double bound = std::strtod(bucket.labels.at("le").c_str(), nullptr);
    RC_ASSERT(std::stol(bucket.value) ==
              std::ranges::count_if(values, [&](double value) { return value <= bound; }));
  }
}

TEST(LibraryValues, LabelValuesThatDifferInAnyOneByteAreDifferentSeries) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const auto family = DeclareCounter("c_total", "", "k");
    for (int round = 0; round < 2; ++round) {
      for (size_t size = 1; size <= 25; ++size) {
        for (size_t at = 0; at < size; ++at)
          family.With(std::string(size, 'a').replace(at, 1, "b")).Add();
      }
    }
  });
  EXPECT_EQ(samples.Select("c_total").size(), 25 * 26 / 2);
  EXPECT_EQ(samples.Sum("c_total"), 25 * 26);
}

TEST(LibraryValues, SummariesAndInfosAreExported) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    const Summary pauses = DeclareSummary("pause_seconds", "").With();
    pauses.Observe(0.5);
    pauses.Add(3, 2);
    const auto tiers = DeclareInfo("tier_info", "", "tier");
    tiers.With("interpreter").Set();
    tiers.With("interpreter").Clear();
    tiers.With(std::string("jit")).Set();
  });
  EXPECT_EQ(samples.Text("pause_seconds_count"), "4");
  EXPECT_EQ(samples.Text("pause_seconds_sum"), "2.5");
  EXPECT_EQ(samples.Select("tier_info").size(), 1);
  EXPECT_EQ(samples.Text("tier_info", {{"tier", "jit"}}), "1");
}

TEST(LibraryValues, HandlesAndCountsFromBeforeInitCarryOver) {
  const Samples samples = RunVm([] {
    const Counter early = DeclareCounter("early_total", "").With();
    early.Add(2);
    EXPECT_EQ(vmpulse_segment_path(), nullptr);
    ASSERT_EQ(vmpulse_init("first"), 0);
    ASSERT_EQ(vmpulse_init("second"), 0);
    early.Add(3);
  });
  EXPECT_EQ(samples.Text("early_total", {{"vm", "first"}}), "5");
}

TEST(LibraryValues, WithoutInitNoFileIsMade) {
  const Scratch folder;
  ForkedVm(folder.path(), [] {
    DeclareCounter("unseen_total", "").With().Add();
    EXPECT_EQ(vmpulse_after_fork(), EINVAL);
  }).ExpectSuccess();
  EXPECT_THAT(folder.Files(), testing::IsEmpty());
}

TEST(LibraryValues, TheNameComesFromTheEnvironmentElseTheCallerElseTheProgram) {
  const auto name_after = [](const char* variable, const char* given) {
    const Samples samples = RunVm([&] {
      setenv("VMPULSE_NAME", variable, 1);
      vmpulse_init(given);
    });
    return samples.Select("vmpulse_vm_up").at(0).labels.at("vm");
  };
  EXPECT_EQ(name_after("chosen", "given"), "chosen");
  EXPECT_EQ(name_after("", "given"), "given");
  EXPECT_EQ(name_after("", nullptr), "library_unit_tests");
}

TEST(LibraryValues, OnlyOwnerAndGroupMayReadWhateverTheUmask) {
  const Scratch parent;
  ForkedVm(parent / "new", [&] {
    umask(0777);
    if (geteuid() != 0) umask(0077);  // others could not enter their own folder
    ASSERT_EQ(vmpulse_init("vm"), 0);
    struct stat status{};
    ASSERT_EQ(stat(vmpulse_segment_path(), &status), 0);
    EXPECT_EQ(status.st_mode & 07777, 0640);
    ASSERT_EQ(stat((parent / "new").c_str(), &status), 0);
    EXPECT_EQ(status.st_mode & 07777, 0750);
  }).ExpectSuccess();
}

TEST(Catalog, FunctionsGiveTheSeriesOfTheirNameAndValues) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    vmpulse_add(vmpulse_monitor_exits_total(VMPULSE_EXIT_RECURSIVE), 1);
    vmpulse_add(vmpulse_monitor_exits_total(VMPULSE_EXIT_UNSPECIFIED), 2);
    vmpulse_add(vmpulse_lock_reservation_calls_total(VMPULSE_LOCK_EXIT, VMPULSE_SITE_NATIVE), 3);
    Gauge(vmpulse_jni_live_handles(VMPULSE_HANDLE_WEAK, "libz.so")).Add(4);
    Histogram(vmpulse_monitor_contention_duration_seconds()).Observe(0.002);
  });
  EXPECT_EQ(samples.Select("vmpulse_monitor_exits_total").size(), 2);
  EXPECT_EQ(samples.Text("vmpulse_monitor_exits_total", {{"path", "recursive"}}), "1");
  EXPECT_EQ(samples.Text("vmpulse_monitor_exits_total", {{"path", "unspecified"}}), "2");
  EXPECT_EQ(
      samples.Text("vmpulse_lock_reservation_calls_total", {{"op", "exit"}, {"site", "native"}}),
      "3");
  EXPECT_EQ(samples.Text("vmpulse_jni_live_handles", {{"kind", "weak"}, {"library", "libz.so"}}),
            "4");
  EXPECT_EQ(samples.Text("vmpulse_monitor_contention_duration_seconds_bucket", {{"le", "0.001"}}),
            "0");
  EXPECT_EQ(samples.Text("vmpulse_monitor_contention_duration_seconds_bucket", {{"le", "0.005"}}),
            "1");
}

TEST(Catalog, EveryFamilyCanBeDeclaredAndNoneHasASeriesUntilAsked) {
  const Samples samples = RunVm([] {
    vmpulse_init("vm");
    for (const catalog::Line& line : catalog::kLines) {
      if (line.family == nullptr) continue;
      EXPECT_NE(vmpulse_standard_family(line.family->name), nullptr) << line.family->name;
    }
    EXPECT_EQ(vmpulse_standard_family("vmpulse_no_such_total"), nullptr);
    EXPECT_EQ(errno, ENOENT);
  });
  for (const Sample& sample : samples.all()) {
    EXPECT_THAT(sample.name, testing::MatchesRegex("vmpulse_(vm|library)_.*"));
  }
}

RC_GTEST_PROP(LibraryValues, WhatIsAddedUnderAnyLabelsIsReadBack, ()) {
  const auto text =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab\"\\\n,={} ")));
  const auto short_text = rc::gen::resize(3, text);
  const auto additions =
      *rc::gen::container<std::vector<std::tuple<std::string, std::string, uint32_t>>>(
          rc::gen::tuple(short_text, short_text, rc::gen::arbitrary<uint32_t>()));
  const Samples samples = RunVm([&] {
    vmpulse_init("vm");
    const auto family = DeclareCounter("any_total", "", "z", "a");
    for (const auto& [z, a, amount] : additions) family.With(z, a).Add(amount);
  });

  std::map<std::pair<std::string, std::string>, uint64_t> expected;
  for (const auto& [z, a, amount] : additions) expected[{z, a}] += amount;
  RC_ASSERT(samples.Has("any_total") == !expected.empty());
  if (expected.empty()) return;
  decltype(expected) found;
  for (Sample sample : samples.Select("any_total")) {
    found[{sample.labels["z"], sample.labels["a"]}] = std::stoull(sample.value);
  }
  RC_ASSERT(found == expected);
}

}  // namespace
}  // namespace vmpulse::test
