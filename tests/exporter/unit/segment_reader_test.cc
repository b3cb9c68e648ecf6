// The exporter trusts no byte of a segment.
#include "formats/segment/segment_reader.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>
#include <filesystem>

#include "common/unique_fd.h"
#include "formats/read_error.h"
#include "support/segments/hand_made_segment.h"
#include "support/segments/render.h"

namespace vmpulse::test {
namespace {

using Segment = HandMadeSegment;
constexpr size_t kUsed = 24;

uint64_t Bits(double value) { return std::bit_cast<uint64_t>(value); }

Segment OneCounter() {
  return Segment().Family(Segment::kCounter, "c_total", {"k"}).Series(0, 0, {"v"}).Cells(0, {40});
}

std::string ReasonAfter(const std::function<void()>& read) {
  try {
    read();
    return "readable";
  } catch (const ReadError& error) {
    return std::string(ReasonOf(error.kind()));
  }
}

TEST(SegmentReader, ACellIsItsSumOverAllRecordsThatCoverIt) {
  const Samples samples = ReadBytes(OneCounter()
                                        .Family(Segment::kFractional, "f_total")
                                        .Series(1, 1)
                                        .Cells(0, {2, Bits(0.5), 99})
                                        .Cells(1, {Bits(0.25)})
                                        .bytes());
  EXPECT_EQ(samples.Text("c_total", {{"vm", "made"}, {"pid", "7"}, {"k", "v"}}), "42");
  EXPECT_EQ(samples.Text("f_total"), "0.75");
}

TEST(SegmentReader, RecordsAndFamiliesOfUnknownKindsAreSkipped) {
  const Samples samples = ReadBytes(
      OneCounter().Record(999, "future").Family(99, "new_type").Series(1, 0).Cells(0, {2}).bytes());
  EXPECT_EQ(samples.Text("c_total"), "42");
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"reason", "invalid"}}), "1");
}

TEST(SegmentReader, ARecordThatAKilledWriterNeverPublishedIsNotRead) {
  const size_t published = OneCounter().bytes().size();
  EXPECT_EQ(ReadBytes(OneCounter().Cells(0, {2}).Set(kUsed, published).bytes()).Text("c_total"),
            "40");
}

TEST(SegmentReader, EachKindOfDamageHasItsReason) {
  const std::string good = OneCounter().bytes();
  EXPECT_EQ(ReasonFor(""), "empty");
  EXPECT_EQ(ReasonFor("#!/bin/sh\n"), "foreign");
  EXPECT_EQ(ReasonFor(Patched<uint32_t>(good, 8, 0x04030201)), "version");
  EXPECT_EQ(ReasonFor(Patched<uint32_t>(good, 12, 2)), "version");
  EXPECT_EQ(ReasonFor(Patched<uint32_t>(good, 16, 8)), "damaged");
  EXPECT_EQ(ReasonFor(Patched<uint64_t>(good, kUsed, UINT64_MAX)), "damaged");
  EXPECT_EQ(ReasonFor(Patched<uint32_t>(good, Segment::kFirstRecord, 0)), "damaged");
  EXPECT_EQ(ReasonFor(Patched<uint32_t>(good, Segment::kFirstRecord, 1 << 30)), "damaged");
  EXPECT_EQ(ReasonFor(OneCounter().Series(1, 0).bytes()), "damaged");
  EXPECT_EQ(ReasonFor(OneCounter().Series(0, 0).bytes()), "damaged") << "a label value is missing";
  EXPECT_EQ(ReasonFor(OneCounter().Series(0, UINT32_MAX, {"w"}).bytes()), "damaged");
  EXPECT_EQ(ReasonFor(OneCounter().Record(4, BytesOf<uint64_t>(UINT64_MAX)).bytes()), "damaged");
}

TEST(SegmentReader, EveryProperPrefixIsTruncated) {
  const std::string good = OneCounter().bytes();
  for (size_t size = 1; size < good.size(); ++size) {
    ASSERT_EQ(ReasonFor(good.substr(0, size)), "truncated") << size;
  }
}

TEST(SegmentReader, HugeSparseFilesAreRefusedUnread) {
  const Scratch folder("/dev/shm");
  const uint64_t claimed = uint64_t{200} << 20;
  const std::string path = folder.Write("a", OneCounter().Set(kUsed, claimed).bytes());
  std::filesystem::resize_file(path, claimed);
  EXPECT_THAT([&] { RenderFiles({path}); },
              testing::ThrowsMessage<ReadError>(testing::HasSubstr("mostly holes")));
  std::filesystem::resize_file(path, uint64_t{1} << 40);
  EXPECT_EQ(ReasonAfter([&] { RenderFiles({path}); }), "too_large");
}

TEST(SegmentReader, AFileCutShortUnderAViewRaisesNoSignal) {
  const Scratch folder("/dev/shm");
  const std::string path = folder.Write("a", std::string(1 << 20, 'x'));
  const UniqueFd fd(open(path.c_str(), O_RDONLY));
  const FileView view(fd.get(), 1 << 20);
  std::filesystem::resize_file(path, 0);
  EXPECT_EQ(view.Load(1 << 19), 0);
  std::filesystem::resize_file(path, 1 << 20);
  EXPECT_EQ(ReasonAfter([&] { view.Verify(); }), "truncated");
}

TEST(SegmentReader, ALaterReadSeesNewRecordsButNotAnotherWriter) {
  const Scratch folder;
  const UniqueFd fd(open(folder.Write("a", OneCounter().bytes()).c_str(), O_RDONLY));
  SegmentReader reader;
  ReadAgain(reader, fd.get());
  folder.Write("a", OneCounter().Series(0, 1, {"a"}).Cells(0, {2, 5}).bytes());
  ReadAgain(reader, fd.get());
  EXPECT_THAT(reader.metrics().cells, testing::ElementsAre(42, 5));

  folder.Write("a", OneCounter().Series(0, 1, {"a"}).Cells(0, {2, 5}).Set<uint64_t>(32, 8).bytes());
  EXPECT_EQ(ReasonAfter([&] { ReadAgain(reader, fd.get()); }), "damaged");
}

TEST(SegmentReader, AFileCannotSupplyTheExportersFamiliesOrLabels) {
  Segment segment = OneCounter();
  segment.Family(Segment::kGauge, "vmpulse_vm_up").Series(1, 1);
  segment.Family(Segment::kGauge, "spoof", {"vm"}).Series(2, 1, {"other"});
  segment.Family(Segment::kGauge, "x 1\ninjected").Series(3, 1).Cells(1, {Bits(1)});
  const Samples samples = ReadBytes(segment.bytes());
  EXPECT_EQ(samples.Text("c_total"), "40");
  EXPECT_EQ(samples.Text("vmpulse_vm_up"), "0");
  EXPECT_FALSE(samples.Has("spoof"));
  EXPECT_EQ(samples.Text("vmpulse_vm_dropped_series", {{"reason", "invalid"}}), "3");
}

TEST(SegmentReader, ValuesThatCannotBeRightAreLeftOut) {
  Segment segment;
  segment.Family(Segment::kFractional, "f_total", {"k"}).Series(0, 0, {"a"}).Series(0, 1, {"b"});
  segment.Family(Segment::kGauge, "g").Series(1, 2);
  segment.Family(Segment::kHistogram, "h", {}, {1}).Series(2, 3);
  segment.Cells(0, {Bits(-1), Bits(NAN), Bits(NAN), Bits(1), UINT64_MAX, 2});
  const Samples samples = ReadBytes(segment.bytes());
  for (const Sample& sample : samples.all())
    EXPECT_THAT(sample.name, testing::StartsWith("vmpulse_vm_"));
}

TEST(SegmentReader, SeriesThatLookTheSameOnceRepairedAreAddedUp) {
  Segment segment;
  segment.Family(Segment::kCounter, "c_total", {"k"})
      .Series(0, 0, {"\xff"})
      .Series(0, 1, {"\\xff"});
  EXPECT_EQ(ReadBytes(segment.Cells(0, {1, 2}).bytes()).Text("c_total", {{"k", "\\xff"}}), "3");
}

RC_GTEST_PROP(SegmentReader, AnyDamageGivesARefusalOrValidText, ()) {
  std::string bytes = Contents(Fixture("segment-v1.vmpulse"));
  const auto offset = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, 9000));
  for (int changes = *rc::gen::inRange(1, 20); changes > 0; --changes) {
    bytes.at(*offset) = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>());
  }
  // Samples throws on text that is not valid, and ReasonFor lets that through.
  RC_ASSERT(ReasonFor(bytes) != "system");
}

RC_GTEST_PROP(SegmentReader, AnyBytesAsNameHelpAndValuesGiveValidText,
              (const std::string& name, const std::string& help,
               const std::vector<std::string>& values)) {
  Segment segment(name);
  segment.Family(Segment::kCounter, "c_total", {"k"}, {}, help).Cells(0, {1});
  for (const std::string& value : values) segment.Series(0, 0, {value});
  const Samples samples = ReadBytes(segment.bytes());
  const double sum = samples.Has("c_total") ? samples.Sum("c_total") : 0;
  RC_ASSERT(sum == static_cast<double>(values.size()));
}

}  // namespace
}  // namespace vmpulse::test
