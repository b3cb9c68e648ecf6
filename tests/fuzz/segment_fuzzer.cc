// libFuzzer's entry point for FuzzSegment.
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>

#include "fuzz/mutator.h"
#include "fuzz/targets.h"
#include "support/segments/hand_made_segment.h"

namespace vmpulse::test {
namespace {

constexpr size_t kRecordHeaderSize = 8;

void ChangeCell(std::string& record, Random& random) {
  constexpr std::array<uint64_t, 4> kCounts = {0, 1, uint64_t{1} << 63, UINT64_MAX};
  constexpr std::array<double, 7> kReals = {-1, 0.1, 1, 1e18, DBL_MAX, HUGE_VAL, -HUGE_VAL};
  const size_t offset = record.size() - 8 * (1 + random() % (record.size() / 8));
  record = random() % 2 == 0 ? Patched(record, offset, kCounts.at(random() % kCounts.size()))
                             : Patched(record, offset, kReals.at(random() % kReals.size()));
}

// Picks one of the places that look like a string's length, and changes that string.
void ChangeString(std::string& record, Random& random) {
  std::vector<size_t> places;
  for (size_t at = 2 * kRecordHeaderSize; at + 2 < record.size(); ++at) {
    const size_t length = NumberAt<uint16_t>(record, at);
    if (length > 0 && at + 2 + length <= record.size()) places.push_back(at);
  }
  if (places.empty()) return ChangeCell(record, random);
  const size_t at = places[random() % places.size()];
  const size_t length = NumberAt<uint16_t>(record, at);
  const std::string text =
      Mutated(random() % 4 == 0 ? "" : record.substr(at + 2, length), length + 64);
  record.replace(at, 2 + length, BytesOf(static_cast<uint16_t>(text.size())) + text);
}

void ChangeRecord(std::string& record, Random& random) {
  const size_t choice = random() % 3;
  if (choice == 0) return ChangeCell(record, random);
  if (choice == 1) return ChangeString(record, random);
  record = record.substr(0, kRecordHeaderSize) +
           Mutated(record.substr(kRecordHeaderSize), record.size() + 32);
}

// If the input ends with a generation of readings, changes that and keeps its size true. Returns
// the input's new size, or 0 if it has no generation.
size_t MutateGeneration(uint8_t* data, size_t size, size_t max_size, Random& random) {
  constexpr size_t kGenerationHeaderSize = 24;
  const std::string_view input(reinterpret_cast<char*>(data), size);
  const size_t file = input.rfind(kSegmentFile.magic);
  if (file == std::string_view::npos) return 0;
  const size_t start = file + NumberAt<uint32_t>(input, file + kSegmentFile.used_offset);
  if (start + kGenerationHeaderSize > size ||
      NumberAt<uint32_t>(input, start + 8) != size - start) {
    return 0;
  }
  std::string generation(input.substr(start));
  ChangeRecord(generation, random);
  if (generation.size() < kGenerationHeaderSize) return 0;
  generation = Patched(generation, 8, static_cast<uint32_t>(generation.size()));
  return start + generation.copy(reinterpret_cast<char*>(data) + start, max_size - start);
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  Random random(seed);
  if (seed % 4 != 0 && size <= max_size) {
    if (const size_t changed = MutateGeneration(data, size, max_size, random)) return changed;
  }
  return MutateFiles(kSegmentFile, ChangeRecord, data, size, max_size, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzSegment({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace vmpulse::test
