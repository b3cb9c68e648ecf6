// Tables as docs/contributors/segment-format.md has them, made without the writer.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "common/unique_fd.h"
#include "formats/segment/segment_reader.h"
#include "support/segments/hand_made_segment.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using Segment = HandMadeSegment;

Segment Families() {
  return Segment()
      .Family(Segment::kCounter, "ones_total", {"op"})
      .Family(Segment::kCounter, "twos_total", {"b", "a"});
}

// The first view takes in all six cells, and the second the last four.
Segment TwoViews() {
  return Families().Table(6, {{0, 0, {{"x", "y"}}}, {1, 2, {{"x", "y"}, {"x", "y"}}}});
}

TEST(TableReader, ASeriesIsTheSumOfItsCellsInEveryCopy) {
  const Samples samples =
      ReadBytes(TwoViews().Copy(0, {1, 0, 0, 20, 0, 0}).Copy(0, {0, 0, 0, 300, 4000, 0}).bytes());
  EXPECT_EQ(samples.Text("ones_total", {{"op", "x"}}), "4001");
  EXPECT_EQ(samples.Text("ones_total", {{"op", "y"}}), "320");
  EXPECT_EQ(samples.Text("twos_total", {{"b", "x"}, {"a", "y"}}), "320");
  EXPECT_EQ(samples.Text("twos_total", {{"b", "y"}, {"a", "x"}}), "4000");
  EXPECT_EQ(samples.Select("twos_total").size(), 2);
}

TEST(TableReader, SeriesKeepTheirCountsAsOthersAppearAroundThem) {
  const Scratch folder;
  const UniqueFd fd(open(folder.Write("a", "").c_str(), O_RDONLY));
  SegmentReader reader;
  const auto read = [&](const Segment& segment) {
    folder.Write("a", segment.bytes());
    ReadAgain(reader, fd.get());
    std::vector<std::string> lines;
    for (const MetricFamily& family : reader.metrics().families) {
      for (const Series& series : family.series()) {
        lines.push_back(std::string(family.LabelsOf(series).text()) +
                        std::to_string(reader.metrics().cells.at(series.first_cell)));
      }
    }
    return lines;
  };
  EXPECT_THAT(read(TwoViews().Copy(0, {0, 0, 0, 0, 0, 1})),
              testing::UnorderedElementsAre(R"(op="y",1)", R"(a="y",b="y",1)"));
  EXPECT_THAT(read(TwoViews().Copy(0, {0, 0, 5, 0, 0, 2}).Series(0, 1, {"z"}).Cells(0, {0, 9})),
              testing::UnorderedElementsAre(R"(op="x",5)", R"(op="y",2)", R"(op="z",9)",
                                            R"(a="x",b="x",5)", R"(a="y",b="y",2)"));
}

TEST(TableReader, ATableThatDoesNotAddUpIsDamage) {
  const std::vector<Segment> damaged = {
      Families().Table(2, {{2, 0, {{"x", "y"}}}}),       // no such family
      Families().Table(2, {{1, 0, {{"x", "y"}}}}),       // a label short
      Families().Table(2, {{0, 1, {{"x", "y"}}}}),       // more series than cells
      Families().Table(2, {{0, 0, {{}}}}),               // a label without values
      Families().Table(UINT32_MAX, {{0, 0, {{"x"}}}}),   // too large
      Families().Record(5, BytesOf(uint64_t{1} << 32)),  // cut short
      Families().Copy(0, {1}),
      TwoViews().Copy(0, {1}),
      TwoViews().Record(6, BytesOf(uint64_t{6} << 32))};
  for (size_t i = 0; i < damaged.size(); ++i) {
    EXPECT_EQ(ReasonFor(damaged[i].bytes()), "damaged") << i;
  }
}

TEST(TableReader, OnlyACounterFamilyCanHaveATable) {
  const Samples samples = ReadBytes(Segment()
                                        .Family(Segment::kGauge, "g", {"k"})
                                        .Table(1, {{0, 0, {{"x"}}}})
                                        .Copy(0, {1})
                                        .bytes());
  EXPECT_FALSE(samples.Has("g"));
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"reason", "invalid"}}), "1");
}

RC_GTEST_PROP(TableReader, TheCellsOfAnyViewAreReadBackUnderTheirLabels, ()) {
  const auto axis = rc::gen::nonEmpty(rc::gen::resize(
      4, rc::gen::container<Segment::Texts>(rc::gen::element<std::string>("x", "y", "\"", ""))));
  const Segment::Texts b = *axis;
  const Segment::Texts a = *axis;
  const uint32_t first = *rc::gen::inRange(0U, 5U);
  const auto size = static_cast<uint32_t>(first + b.size() * a.size() + *rc::gen::inRange(0U, 40U));
  Segment segment = Families().Table(size, {{1, first, {b, a}}});

  std::map<std::pair<std::string, std::string>, uint64_t> expected;
  for (int copies = *rc::gen::inRange(1, 4); copies > 0; --copies) {
    const auto cells = *rc::gen::container<std::vector<uint64_t>>(
        size, rc::gen::element<uint64_t>(0, 0, 1, 7, uint64_t{1} << 55));
    segment.Copy(0, cells);
    for (size_t i = 0; first + i < size; ++i) {
      if (cells[first + i] == 0) continue;
      expected[{b[i / a.size() % b.size()], a[i % a.size()]}] += cells[first + i];
    }
  }
  const Samples samples = ReadBytes(segment.bytes());
  RC_ASSERT(samples.Has("twos_total") == !expected.empty());
  if (expected.empty()) return;
  decltype(expected) found;
  for (Sample sample : samples.Select("twos_total")) {
    found[{sample.labels["b"], sample.labels["a"]}] = std::stoull(sample.value);
  }
  RC_ASSERT(found == expected);
}

RC_GTEST_PROP(TableReader, AnyDamageGivesARefusalOrValidText, ()) {
  std::string bytes = TwoViews().Copy(0, {1, 2, 3, 4, 5, 6}).bytes();
  const auto offset =
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange(Families().bytes().size(), bytes.size()));
  for (int changes = *rc::gen::inRange(1, 5); changes > 0; --changes) {
    bytes.at(*offset) = *rc::gen::arbitrary<char>();
  }
  RC_ASSERT(ReasonFor(bytes) != "system");
}

}  // namespace
}  // namespace vmpulse::test
