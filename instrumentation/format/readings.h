// The layout of readings: values that a writer copies from elsewhere, in series that come and go.
// The JVM agent writes what it reads of MBeans this way. docs/contributors/segment-format.md
// explains it.
//
// Records never change, so readings are kept after the last record, in a generation. When the set
// of series changes, the writer writes a new generation and gives up the old one.
#ifndef VMPULSE_FORMAT_READINGS_H_
#define VMPULSE_FORMAT_READINGS_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "format/layout.h"
#include "format/rules.h"

namespace vmpulse::segment {

inline constexpr size_t kMaxReadingFamilies = 32'768;
inline constexpr size_t kMaxReadingLabels = 64;
inline constexpr size_t kMaxReadingTextBytes = 4096;  // of a help or a label's value

// A segment has at most one. The writer stores `current` as one word, with release order. What a
// reader has read of a generation is whole if that word is still the same afterwards.
struct ReadingsRecord {
  RecordHeader header;
  uint64_t current;  // a ReadingsPointer
};

struct ReadingsPointer {
  uint32_t offset;    // of the generation in the file, or 0 if there is none
  uint32_t sequence;  // grows with each store; its lowest bit selects the array of values
};

// The exporter leaves out the VM's own jvm_* families, from whichever source.
inline constexpr uint32_t kHidesJvmFamilies = 1;

// Followed by two arrays of `series_count` values, and then by the families, unaligned. The writer
// fills the array that is not selected, and then selects it.
struct GenerationHeader {
  uint64_t id;    // never 0; while it stays the same, so do the families and their series
  uint32_t size;  // of the whole generation
  uint32_t flags;
  uint32_t family_count;
  uint32_t series_count;
};

enum class ReadingKind : uint32_t { kCounter = 1, kGauge = 2, kUntyped = 3 };

// Followed by two strings, the name and the help, and then by the series. A series is a
// ReadingLabelCount, and for each label its name and its value as strings, sorted by name. The
// values are in the order of the series.
struct ReadingFamilyHeader {
  ReadingKind kind;
  uint32_t series_count;
};
using ReadingLabelCount = uint16_t;

static_assert(sizeof(ReadingsRecord) == 16 && sizeof(ReadingsPointer) == 8 &&
              sizeof(GenerationHeader) == 24 && sizeof(ReadingFamilyHeader) == 8);

// A value is a double, which may be NaN. One pattern of a NaN means that the series is absent.
inline constexpr uint64_t kAbsentReading = ~uint64_t{0};

constexpr uint64_t EncodeReading(double value) {
  return std::bit_cast<uint64_t>(__builtin_isnan(value) ? __builtin_nan("") : value);
}

// Unlike in other families, a label may be named `le` or `quantile`.
constexpr bool IsValidReadingLabelName(std::string_view name) {
  return IsValidLabelName(name) || name == "le" || name == "quantile";
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_READINGS_H_
