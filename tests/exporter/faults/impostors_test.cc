// A forged segment cannot supply the exporter's own series or those of another VM.
#include <bit>
#include <filesystem>

#include "exporter/faults/fixture.h"

namespace vmpulse::test {
namespace {

using Impostors = BesideGoodVms;
using Segment = HandMadeSegment;

// Gives each family one series, of the value 666.
Segment Supplying(const std::vector<std::tuple<uint16_t, std::string, Segment::Texts>>& families,
                  Segment segment = Segment("impostor")) {
  uint32_t index = 0;
  for (const auto& [type, name, labels] : families) {
    const uint64_t value = type == Segment::kCounter ? 666 : std::bit_cast<uint64_t>(666.0);
    segment.Family(type, name, labels)
        .Series(index, 2 * index, Segment::Texts(labels.size(), "live"))
        .Cells(2 * index, {value, 666});
    ++index;
  }
  return segment;
}

void ExpectNoneOfItsValues(Exporter& exporter) {
  const Samples samples = exporter.Scrape();
  for (const Sample& sample : samples.all()) {
    if (sample.labels.contains("vm")) {
      EXPECT_NE(sample.value, "666") << sample.name;
    }
  }
  ExpectValidOpenMetrics(exporter.Get("/metrics", {"Accept: application/openmetrics-text"}).body);
}

TEST_F(Impostors, CannotSupplyTheExportersLabelsOrFamilies) {
  segments_.Write("impostor", Supplying({{Segment::kCounter, "calls_total", {"vm"}},
                                         {Segment::kCounter, "calls_total", {"pid"}},
                                         {Segment::kCounter, "calls_total", {"container_id"}},
                                         {Segment::kCounter, "calls_total", {"__name__"}},
                                         {Segment::kCounter, "calls_total", {"a=\"\",vm"}},
                                         {Segment::kHistogram, "sizes", {"le"}},
                                         {Segment::kGauge, "up", {}},
                                         {Segment::kGauge, "vmpulse_vm_up", {}},
                                         {Segment::kCounter, "vmpulse_exporter_scrapes_total", {}}})
                                  .bytes());
  Exporter exporter(Flags());
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Text("vmpulse_exporter_scrapes_total"), "1");
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"vm", "impostor"}, {"reason", "invalid"}}),
            "9");
  ExpectNoneOfItsValues(exporter);
}

TEST_F(Impostors, CannotTakeAFamilyFromALiveVmOrTheManualEvenByComingFirst) {
  const Scratch early("/dev/shm");
  early.Write("impostor", Supplying({{Segment::kGauge, "calls_total", {}},
                                     {Segment::kSummary, "calls", {}},
                                     {Segment::kGauge, "calls_created", {}},
                                     {Segment::kGauge, "vmpulse_safepoints_total", {}}})
                              .bytes());
  const std::string later = early / ".later";
  Exporter exporter(Searching(early.path(), tmp_.path()) + Command{"--path.segments", later});
  ASSERT_EQ(exporter.Scrape().Text("calls_total", {{"vm", "impostor"}}), "666");

  std::filesystem::create_directory_symlink(segments_.path(), later);
  const Samples samples = exporter.Scrape();
  ExpectGoodOnesServed(samples);
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"vm", "impostor"}, {"reason", "conflict"}}),
            "5");
  ExpectNoneOfItsValues(exporter);
}

TEST_F(Impostors, CannotStandInForALiveVmByTakingItsNameAndPid) {
  const Segment twin("live", static_cast<uint32_t>(live_.pid()));
  segments_.Write("impostor", Supplying({{Segment::kCounter, "calls_total", {}}}, twin).bytes());
  segments_.Write("quotes", Segment("a\",vm=\"live\"} 666\n#", 8).bytes());
  Exporter exporter(Flags());
  ExpectGoodOnesServed(exporter.Scrape());
  ExpectNoneOfItsValues(exporter);
}

}  // namespace
}  // namespace vmpulse::test
