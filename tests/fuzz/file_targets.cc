#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/hotspot/format.h"
#include "formats/read_error.h"
#include "formats/segment/format.h"
#include "formats/segment/segment_reader.h"
#include "fuzz/outputs.h"
#include "fuzz/pieces.h"
#include "fuzz/require.h"
#include "fuzz/targets.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

// The VM borrows from the reader. Returns nothing if the file is refused.
std::optional<Vm> Read(Reader& reader, const FileFormat& format, std::string_view bytes) {
  // The copy has the exact size and is soon freed, so that AddressSanitizer sees a stray or stale
  // pointer.
  const std::vector<char> copy(bytes.begin(), bytes.end());
  FileView file(copy);
  try {
    reader.Read(file);
  } catch (const ReadError&) {
    return std::nullopt;
  }
  const Identity& identity = reader.identity();
  return Vm{.name = identity.name,
            .pid = std::to_string(identity.pid),
            .parts = {{format.source(), &reader.metrics(), identity.instance}},
            .readings = reader.readings(),
            .liveness = identity.exited ? Liveness::kDead : Liveness::kAlive,
            .start_time = identity.start_time};
}

// Reads the two as one file at two scrapes. If the reader refuses the second, a new reader tries
// it.
void Follow(const std::vector<std::string>& files, const FileFormat& format, const auto& check) {
  const auto new_reader = [&format] { return format.NewReader("7", kMaxFootprint); };
  std::unique_ptr<Reader> reader = new_reader();
  std::optional<report::Baseline> earlier;
  for (const std::string& bytes : files) {
    std::optional<Vm> vm = Read(*reader, format, bytes);
    if (!vm && earlier) vm = Read(*(reader = new_reader()), format, bytes);
    if (!vm) return;
    check(*vm);
    if (earlier) return CheckPair(*earlier, *vm);
    earlier.emplace(std::span(&*vm, 1));
  }
}

size_t CountSeries(const MetricSet& metrics) {
  size_t count = 0;
  for (const MetricFamily& family : metrics.families) count += family.series().size();
  return count;
}

// A reader that saw each record being added ends up with the same series as one that starts later.
void CheckGrowth(const std::string& bytes) {
  SegmentReader late;
  const std::optional<Vm> whole = Read(late, SegmentFormat(), bytes);
  if (!whole) return;
  SegmentReader early;
  uint64_t used = 0;
  for (const std::string& piece : kSegmentFile.Split(bytes)) {
    used += piece.size();
    if (!Read(early, SegmentFormat(), Patched(bytes, kSegmentFile.used_offset, used)))
      early = SegmentReader();
  }
  const std::optional<Vm> grown = Read(early, SegmentFormat(), bytes);
  Require(grown.has_value(), "a file is refused only because it was seen to grow");
  // It has more only if the sum of a table's copies wrapped around to 0.
  if (CountSeries(early.metrics()) > CountSeries(late.metrics())) return;
  const std::string text = ScrapeText(*grown);
  Require(text == ScrapeText(*whole), "a file reads differently if it was seen to grow", text);
}

// A JVM's numbers must be valid, and also possible for a JVM.
void CheckJvm(const Vm& vm) {
  const Samples samples = CheckVm(vm);
  for (const auto& [name, labels, value] : samples.all()) {
    const bool is_no_limit = name.ends_with("_max_bytes") && value == "-1";
    Require(is_no_limit || !value.starts_with('-'), "a negative number", name);
    Require(!value.ends_with("Inf"), "an infinite number", name);
    Require(!name.ends_with("_ratio") || std::stod(value) <= 1, "a ratio above 1", name);
  }
}

}  // namespace

void FuzzSegment(std::string_view input) {
  const std::vector<std::string> files = kSegmentFile.Files(input);
  if (files.size() == 1) CheckGrowth(files.front());
  Follow(files, SegmentFormat(), CheckVm);
}

void FuzzPerfData(std::string_view input) {
  Follow(kPerfDataFile.Files(input), hotspot::PerfDataFormat(), CheckJvm);
}

}  // namespace vmpulse::test
