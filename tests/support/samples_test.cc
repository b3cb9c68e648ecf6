// The checks in other tests are only as good as the reader that they ask.
#include "support/samples.h"

#include <gtest/gtest.h>

#include <stdexcept>

namespace vmpulse::test {
namespace {

const char* const kScrape =
    "# TYPE own_total counter\nown_total{k=\"a\"} 2\nown_total{k=\"b\"} 3\n";

TEST(SampleQueries, AMisspeltNameIsAnError) {
  const Samples samples(kScrape);
  // A histogram has no sample without a suffix, and a gauge has none with one.
  for (const char* name : {"owm_total", "vmpulse_vm_upp", "vmpulse_gc_pause_duration_seconds",
                           "vmpulse_vm_up_count"}) {
    EXPECT_THROW(static_cast<void>(samples.Sum(name)), std::runtime_error) << name;
    EXPECT_THROW(static_cast<void>(samples.Text(name)), std::runtime_error) << name;
    EXPECT_THROW(static_cast<void>(samples.Number(name)), std::runtime_error) << name;
    EXPECT_THROW(static_cast<void>(samples.Select(name)), std::runtime_error) << name;
    EXPECT_FALSE(samples.Has(name));
  }
}

TEST(SampleQueries, ADeclaredFamilyMayBeAbsent) {
  const Samples samples(kScrape);
  for (const char* name : {"vmpulse_vm_up", "vmpulse_gc_pause_duration_seconds_count",
                           "vmpulse_library_refusals_total"}) {
    EXPECT_EQ(samples.Sum(name), 0) << name;
    EXPECT_EQ(samples.Text(name), "absent") << name;
  }
}

TEST(SampleQueries, LabelsSelectAmongTheSamplesOfAName) {
  const Samples samples(kScrape);
  EXPECT_EQ(samples.Sum("own_total"), 5);
  EXPECT_EQ(samples.Text("own_total"), "ambiguous");
  EXPECT_EQ(samples.Text("own_total", {{"k", "b"}}), "3");
  EXPECT_EQ(samples.Text("own_total", {{"k", "c"}}), "absent");
}

}  // namespace
}  // namespace vmpulse::test
