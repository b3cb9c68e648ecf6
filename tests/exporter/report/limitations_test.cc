// What each output makes of vmpulse_agent_limitation.
#include <bit>
#include <cstddef>

#include "exporter/report/reports.h"
#include "format/layout.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

constexpr const char* kAllocated = "vmpulse_estimated_allocated_bytes_total";
constexpr const char* kExplanation = "allocation by class and by site is absent";

// A segment that has allocated and parked `amount` times, and has one series of the limitation.
HandMadeSegment LimitedSegment(const std::string& limitation, double level, uint64_t amount = 5) {
  HandMadeSegment made("shop");
  made.Family(HandMadeSegment::kGauge, "vmpulse_agent_limitation", {"name"})
      .Family(HandMadeSegment::kCounter, kAllocated, {"class"})
      .Family(HandMadeSegment::kCounter, "vmpulse_lock_parks_total", {"class"})
      .Series(0, 0, {limitation})
      .Series(1, 1, {"Order"})
      .Series(2, 2, {"Sync"})
      .Cells(0, {std::bit_cast<uint64_t>(level), amount, amount});
  return made;
}

std::string FromAgent(HandMadeSegment made) {
  return made.Set<int64_t>(offsetof(segment::Header, jvm_begin_ms), 1000).bytes();
}

class Limitations : public ReportFixture {
 protected:
  [[nodiscard]] Result Ask(const std::string& command) const {
    return Execute(Vmpulse(Command{command} + Searching(folder_.path(), files_.path())));
  }
};

TEST_F(Limitations, EveryOutputLeavesOutTheFamiliesAndSaysWhy) {
  const std::string file =
      folder_.Write("shop.vmpulse", FromAgent(LimitedSegment("no_allocation_samples", 1)));
  const Result dump = Execute(Vmpulse({"dump", file}));
  EXPECT_EQ(dump.status, 0);
  EXPECT_THAT(dump.errors, HasSubstr(kExplanation));
  Exporter exporter(Searching(folder_.path(), files_.path()));
  for (const Samples& samples : {Samples(dump.output), exporter.Scrape()}) {
    EXPECT_EQ(samples.Text(kAllocated), "absent");
    EXPECT_EQ(samples.Text("vmpulse_lock_parks_total"), "5");
    EXPECT_EQ(samples.Text("vmpulse_agent_limitation"), "1");
    EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series"), "absent");
  }
  EXPECT_THAT(Ask("list").output, HasSubstr(std::string("shop (pid 7): ") + kExplanation));

  const Parsed report = Report({file});
  EXPECT_EQ(report.Family(kAllocated), nullptr);
  EXPECT_EQ(report.Series("vmpulse_lock_parks_total")["value"], 5);
  EXPECT_THAT(report.Notes(), HasSubstr(kExplanation));
}

TEST_F(Limitations, OneThatIsOverOrUnknownOrNotTheAgentsChangesNothing) {
  for (const std::string& bytes : {FromAgent(LimitedSegment("no_allocation_samples", 0)),
                                   FromAgent(LimitedSegment("of_a_later_release", 1)),
                                   LimitedSegment("no_allocation_samples", 1).bytes()}) {
    const Result dump = Execute(Vmpulse({"dump", folder_.Write("shop.vmpulse", bytes)}));
    EXPECT_EQ(Samples(dump.output).Text(kAllocated), "5");
    EXPECT_EQ(dump.errors, "");
  }
}

TEST_F(Limitations, AnotherSegmentOfTheSameVmKeepsItsSeries) {
  HandMadeSegment library("shop");
  library.Set<uint64_t>(offsetof(segment::Header, instance), 99)
      .Family(HandMadeSegment::kCounter, kAllocated, {"class"})
      .Series(0, 0, {"Order"})
      .Cells(0, {70});
  const Samples samples(
      OutputOf(Vmpulse({"dump", folder_.Write("library.vmpulse", library.bytes()),
                        folder_.Write("agent.vmpulse",
                                      FromAgent(LimitedSegment("no_allocation_samples", 1)))})) +
      "\n");
  EXPECT_EQ(samples.Select("vmpulse_vm_up").size(), 1);
  EXPECT_EQ(samples.Text(kAllocated), "70");
}

TEST_F(Limitations, ADifferenceLeavesOutAFamilyThatWasAbsentAtEitherEnd) {
  for (const double at_first : {0, 1}) {
    const std::string earlier = files_.Write(
        "earlier.vmpulse", FromAgent(LimitedSegment("no_allocation_samples", at_first, 5)));
    const std::string later = files_.Write(
        "later.vmpulse", FromAgent(LimitedSegment("no_allocation_samples", 1 - at_first, 8)));
    const Parsed report = Report({later, "--since", earlier});
    EXPECT_EQ(report.json.at("kind"), "difference");
    EXPECT_EQ(report.Series("vmpulse_lock_parks_total")["value"], 3);
    EXPECT_EQ(report.Family(kAllocated), nullptr);
    EXPECT_THAT(report.Notes(), HasSubstr("only a part of the time"));
  }
}

}  // namespace
}  // namespace vmpulse::test
