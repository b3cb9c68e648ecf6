// Reading a segment's readings: bad bytes, limits, and a writer that works meanwhile.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <set>
#include <thread>

#include "formats/read_error.h"
#include "formats/segment/segment_reader.h"
#include "fuzz/targets.h"
#include "support/segments/readings_file.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using Made = HandMadeGeneration;

Made TwoGauges(uint64_t id = 1) {
  return Made(id).Family(Made::kGauge, "g").Series(1, {{"k", "a"}}).Series(2, {{"k", "b"}});
}

std::string DroppedFor(const Samples& samples, const std::string& reason) {
  return samples.Text("vmpulse_vm_dropped_series", {{"reason", reason}});
}

Samples SamplesOfReader(const Reader& reader) {
  return Samples(Render({Vm{.name = "made", .pid = "7", .readings = reader.readings()}}));
}

TEST(ReadingsReader, NanAndTheInfinitiesAreValuesAndOnlyAbsentIsNone) {
  Made made;
  made.Family(Made::kUntyped, "u").Series(NAN, {{"k", "nan"}}).Series(-HUGE_VAL, {{"k", "low"}});
  made.Series({}, {{"k", "absent"}}).Series(0, {{"k", "zero"}}).Series(0.1, {{"le", "x"}});
  const Samples samples = ReadBytes(made.Segment());
  EXPECT_EQ(samples.Text("u", {{"k", "nan"}}), "NaN");
  EXPECT_EQ(samples.Text("u", {{"k", "low"}}), "-Inf");
  EXPECT_EQ(samples.Text("u", {{"k", "absent"}}), "absent");
  EXPECT_EQ(samples.Text("u", {{"k", "zero"}}), "0");
  EXPECT_EQ(samples.Text("u", {{"le", "x"}}), "0.1");
  EXPECT_FALSE(samples.Has("vmpulse_vm_dropped_series"));
}

TEST(ReadingsReader, EachKindOfDamageHasItsReason) {
  const std::string good = TwoGauges().Segment();
  constexpr size_t kHeader = Made::kOffset;
  constexpr size_t kFamily = kHeader + 24 + 32;
  const auto reason = [&good](size_t offset, uint32_t number) {
    return ReasonFor(Patched(good, offset, number));
  };
  EXPECT_EQ(ReasonFor(good), "readable");
  EXPECT_EQ(reason(Made::kPointer, 0), "readable");
  EXPECT_EQ(reason(Made::kPointer, 8), "damaged") << "it points at the segment's header";
  EXPECT_EQ(reason(Made::kPointer, UINT32_MAX), "truncated");
  EXPECT_EQ(reason(kHeader, 0), "damaged") << "the id";
  EXPECT_EQ(reason(kHeader + 8, 55), "damaged") << "no room for the values";
  EXPECT_EQ(reason(kHeader + 8, 60), "damaged") << "no room for the text";
  EXPECT_EQ(reason(kHeader + 8, UINT32_MAX), "damaged");
  EXPECT_EQ(reason(kHeader + 16, 0), "damaged") << "too few families";
  EXPECT_EQ(reason(kHeader + 16, 2), "damaged") << "too many families";
  EXPECT_EQ(reason(kHeader + 20, UINT32_MAX), "damaged");
  EXPECT_EQ(reason(kFamily + 4, 1), "damaged") << "too few series";
  EXPECT_EQ(reason(kFamily + 4, 3), "damaged") << "too many series";
  EXPECT_EQ(reason(kFamily + 8, 0xffff), "damaged") << "a long name";
  EXPECT_EQ(ReasonFor(HandMadeSegment().Record(7, "").bytes()), "damaged");
  EXPECT_EQ(ReasonFor(TwoGauges().Segment(HandMadeSegment().Record(7, std::string(8, '\0')))),
            "damaged");
  for (size_t size = kHeader; size < good.size(); ++size) {
    EXPECT_EQ(ReasonFor(good.substr(0, size)), "truncated") << size;
  }
}

TEST(ReadingsReader, ABadFamilyCostsOnlyItsOwnSeries) {
  Made made;
  for (const std::string& name : {std::string(201, 'n'),
                                  {""},
                                  {"1x"},
                                  {"a b"},
                                  {"up"},
                                  {"scrape_duration_seconds"},
                                  {"vmpulse_vm_up"},
                                  {"vmpulse_exporter_x"},
                                  {"process_open_fds"}}) {
    made.Family(Made::kGauge, name).Series(1);
  }
  made.Family(Made::kCounter, "no_suffix").Series(1).Family(4, "new_kind").Series(1);
  made.Family(Made::kGauge, "process_cpu_load", "\xff\n").Series(5);
  const Samples samples = ReadBytes(made.Segment());
  EXPECT_EQ(samples.Text("process_cpu_load"), "5");
  EXPECT_EQ(DroppedFor(samples, "invalid"), "11");
}

TEST(ReadingsReader, ABadLabelOrANegativeCounterCostsOnlyItsOwnSeries) {
  Made::LabelList many;
  for (int i = 100; i < 165; ++i) many.emplace_back("k" + std::to_string(i), "v");
  Made made;
  made.Family(Made::kCounter, "c_total").Series(1, {{"k", "first"}}).Series(-1).Series(2, many);
  for (const char* name : {"", "vm", "pid", "container_id", "__name__", "a:b", "a=\"\",b"}) {
    made.Series(2, {{name, "v"}, {"z", "v"}});
  }
  made.Series(2, {{"b", "v"}, {"a", "v"}}).Series(2, {{"a", ""}, {"a", "v"}});
  made.Series(2, {{"k", std::string(4097, 'v')}}).Series(3, {{"k", "\"\xff\n"}});
  many.pop_back();
  const Samples samples = ReadBytes(made.Series(4, many).Segment());
  EXPECT_EQ(samples.Select("c_total").size(), 3);
  EXPECT_EQ(samples.Text("c_total", {{"k", "first"}}), "1");
  EXPECT_EQ(samples.Text("c_total", {{"k", "\"\\xff\n"}}), "3");
  EXPECT_EQ(samples.Text("c_total", {{"k163", "v"}}), "4");
  EXPECT_EQ(DroppedFor(samples, "invalid"), "12");
}

TEST(ReadingsReader, OfSeriesThatPrometheusCannotTellApartOnlyTheFirstIsServed) {
  Made made;
  made.Family(Made::kGauge, "g").Series(1, {{"a", ""}, {"b", "x"}}).Series(2, {{"b", "x"}});
  made.Series(3, {{"b", "\x01"}}).Series(4, {{"b", "\\x01"}}).Series(5).Series(6, {{"a", ""}});
  const Samples samples = ReadBytes(made.Family(Made::kUntyped, "g").Series(7).Segment());
  EXPECT_EQ(samples.Sum("g"), 1 + 3 + 5);
  EXPECT_EQ(samples.Text("g", {{"a", ""}}), "1");
  EXPECT_EQ(DroppedFor(samples, "conflict"), "4");
}

TEST(ReadingsReader, WhileTheIdStaysOnlyValuesAreReadAndANewOneReplacesAllSeries) {
  const Scratch folder("/dev/shm");
  ReadingsFile file(folder / "7");
  SegmentReader reader;
  const auto read = [&] {
    ReadAgain(reader, file.fd());
    return SamplesOfReader(reader);
  };
  EXPECT_FALSE(read().Has("g"));
  file.Publish(TwoGauges());
  EXPECT_EQ(read().Sum("g"), 3);

  const auto name = static_cast<off_t>(Contents(folder / "7").rfind('g'));
  ASSERT_EQ(pwrite(file.fd(), "x", 1, name), 1);
  file.SetAll(0.25);
  EXPECT_EQ(read().Sum("g"), 0.5);

  file.Publish(Made(2).Family(Made::kGauge, "h").Series(9));
  EXPECT_EQ(read().Text("h"), "9");
  EXPECT_FALSE(read().Has("g"));
  file.Clear();
  EXPECT_FALSE(read().Has("h"));
  EXPECT_EQ(reader.footprint().kept, 0);
}

TEST(ReadingsReader, OverItsBudgetItCutsTheLargestFamily) {
  Made made = TwoGauges().Family(Made::kGauge, "huge");
  for (int i = 0; i < 5000; ++i) made.Series(i, {{"n", std::to_string(i)}});
  const Scratch folder("/dev/shm");
  ReadingsFile file(folder / "7");
  file.Publish(made.Family(Made::kGauge, "last").Series(7));
  SegmentReader reader(100'000);
  ReadAgain(reader, file.fd());
  const Samples samples = SamplesOfReader(reader);
  EXPECT_EQ(samples.Sum("g") + samples.Sum("last"), 10);
  const std::vector<Sample> kept = samples.Select("huge");
  EXPECT_GT(kept.size(), 400);
  for (const Sample& sample : kept) EXPECT_EQ(sample.value, sample.labels.at("n"));
  EXPECT_EQ(DroppedFor(samples, "limit"), std::to_string(5000 - kept.size()));
  EXPECT_LE(reader.footprint().kept, 50'000);
}

// Poll N gives all series the value N. Every fourth makes a generation, whose size and labels
// follow from N, so a mixture of two polls or of two generations would show.
TEST(ReadingsReader, UnderABusyWriterEachReadGivesOneWholePoll) {
  const auto size_of = [](int generation) { return 1 + generation % 7 * 150; };
  const Scratch folder("/dev/shm");
  ReadingsFile file(folder / "7");
  const std::jthread writer([&](const std::stop_token& stop) {
    for (int generation = 1; !stop.stop_requested(); ++generation) {
      Made made(static_cast<uint64_t>(generation));
      made.Family(Made::kGauge, "g" + std::to_string(generation));
      for (int i = 0; i < size_of(generation); ++i) {
        made.Series(4 * generation, {{"n", std::to_string(i)}});
      }
      file.Publish(made);
      for (int poll = 1; poll < 4; ++poll) file.SetAll(4 * generation + poll);
    }
  });

  SegmentReader reader;
  for (std::set<int> seen; seen.size() < 100;) {
    ASSERT_NO_THROW(ReadAgain(reader, file.fd()));
    const Readings* readings = reader.readings();
    ASSERT_TRUE(readings != nullptr || seen.empty());
    if (readings == nullptr) continue;
    const std::vector<uint64_t>& values = readings->values;
    const int generation = static_cast<int>(std::bit_cast<double>(values.at(0))) / 4;
    ASSERT_EQ(readings->families.at(0).name, "g" + std::to_string(generation));
    ASSERT_EQ(std::ranges::count(values, values[0]), size_of(generation));
    seen.insert(generation);
  }
}

RC_GTEST_PROP(ReadingsReader, AnyDamageGivesARefusalOrValidText, ()) {
  Made made = TwoGauges();
  std::string bytes = made.Family(Made::kCounter, "h_total").Series(1, {{"a", "b"}}).Segment();
  for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
    const auto place = rc::gen::resize(100, rc::gen::inRange(Made::kPointer, bytes.size()));
    bytes[*place] = *rc::gen::arbitrary<char>();
  }
  FuzzSegment(bytes);
}

}  // namespace
}  // namespace vmpulse::test
