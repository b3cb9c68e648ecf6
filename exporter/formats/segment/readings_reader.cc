#include "formats/segment/readings_reader.h"

#include <bit>
#include <tuple>
#include <utility>
#include <vector>

#include "format/readings.h"
#include "formats/read_error.h"

namespace vmpulse {
namespace {

using segment::GenerationHeader;
using segment::ReadingsPointer;

// A new generation takes two: one for its text, and one for its values.
constexpr int kReadingAttempts = 6;

GenerationHeader ReadGenerationHeader(const FileView& file, size_t offset, size_t used) {
  GenerationHeader header{};
  file.ReadAt(offset, {reinterpret_cast<char*>(&header), sizeof header});
  if (offset < used || header.id == 0 || offset + header.size > segment::kMaxFileBytes ||
      header.size < sizeof header + 2 * sizeof(uint64_t) * header.series_count ||
      header.family_count > segment::kMaxReadingFamilies) {
    throw ReadError(ErrorKind::kDamaged, "the readings are damaged: their header is impossible");
  }
  return header;
}

bool HasHeader(const std::optional<Generation>& generation, const GenerationHeader& header) {
  const auto shape = [](const GenerationHeader& h) {
    return std::tie(h.id, h.size, h.family_count, h.series_count);
  };
  return generation && shape(generation->header) == shape(header);
}

std::vector<uint64_t> ReadValues(const FileView& file, const Generation& generation,
                                 ReadingsPointer pointer) {
  const size_t array_bytes = sizeof(uint64_t) * generation.header.series_count;
  const size_t array =
      pointer.offset + sizeof(GenerationHeader) + pointer.sequence % 2 * array_bytes;
  std::vector<uint64_t> values(generation.series_count);
  uint64_t* next = values.data();
  for (const auto [first, count] : generation.runs) {
    file.ReadAt(array + first * sizeof *next,
                {reinterpret_cast<char*>(next), count * sizeof *next});
    next += count;
  }
  return values;
}

}  // namespace

ReadingsReader::ReadingsReader(size_t record, size_t budget_bytes)
    : pointer_offset_(record + offsetof(segment::ReadingsRecord, current)),
      budget_bytes_(budget_bytes) {}

void ReadingsReader::Read(const FileView& file, size_t used) {
  std::optional<Generation> next;
  for (int attempt = 0; attempt < kReadingAttempts; ++attempt) {
    const uint64_t word = LoadPointer(file);
    try {
      if (TryRead(file, used, word, next)) return;
    } catch (const ReadError&) {
      if (LoadPointer(file) == word) throw;
    }
  }
}

uint64_t ReadingsReader::LoadPointer(const FileView& file) const {
  return file.LoadAfterReads(pointer_offset_);
}

bool ReadingsReader::TryRead(const FileView& file, size_t used, uint64_t word,
                             std::optional<Generation>& next) {
  const auto pointer = std::bit_cast<ReadingsPointer>(word);
  if (pointer.offset == 0) {
    current_.reset();
    return true;
  }
  const GenerationHeader header = ReadGenerationHeader(file, pointer.offset, used);
  if (LoadPointer(file) != word) return false;

  // Parsing may take longer than the writer takes to store new values. So the pointer may change
  // meanwhile: the text was whole if the next attempt finds the same generation in the same place.
  const bool is_current = HasHeader(current_, header);
  if (!is_current && !(HasHeader(next, header) && next->offset == pointer.offset)) {
    next.reset();
    next = ParseGeneration(file, pointer.offset, header, budget_bytes_);
    return false;
  }

  std::vector<uint64_t> values = ReadValues(file, is_current ? *current_ : *next, pointer);
  if (LoadPointer(file) != word) return false;
  if (!is_current) current_ = std::move(next);
  current_->readings.values = std::move(values);
  current_->readings.hides_jvm_families = (header.flags & segment::kHidesJvmFamilies) != 0;
  return true;
}

}  // namespace vmpulse
