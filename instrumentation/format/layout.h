// The layout of a segment file, which docs/contributors/segment-format.md explains. One release
// must read another's files, so add record kinds or use reserved bytes, but never move a field.
#ifndef VMPULSE_FORMAT_LAYOUT_H_
#define VMPULSE_FORMAT_LAYOUT_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vmpulse::segment {

inline constexpr std::array<char, 8> kMagic = {'V', 'M', 'P', 'U', 'L', 'S', 'E', '\0'};
inline constexpr uint32_t kByteOrderMark = 0x01020304;
inline constexpr uint32_t kVersion = 1;

inline constexpr std::string_view kFileSuffix = ".vmpulse";
inline constexpr std::string_view kDefaultParent = "/dev/shm";
inline constexpr std::string_view kUserFolderPrefix = "vmpulse-";  // the user id follows
// Writers never remove dead segments from a folder that has an entry of this name.
inline constexpr const char* kKeepMarker = ".vmpulse-keep";

inline constexpr size_t kMaxFileBytes = size_t{256} << 20;
inline constexpr size_t kMaxFamilies = 4096;
inline constexpr size_t kMaxLabels = 16;
inline constexpr size_t kMaxBounds = 128;
inline constexpr size_t kMaxNameBytes = 200;  // of a family or a label
inline constexpr size_t kMaxHelpBytes = 1024;
inline constexpr size_t kMaxValueBytes = 1024;
inline constexpr size_t kMaxTables = 256;
inline constexpr size_t kMaxTableCells = size_t{1} << 21;
inline constexpr size_t kMaxViews = 4;  // of one table

enum class State : uint32_t {
  kOpen = 0,       // The VM is running or was killed. The file's lock tells which.
  kExited = 1,     // The VM exited on purpose.
  kFoundDead = 2,  // The VM was killed, and a later writer has noticed.
};

// Where a VM's name came from. If a process has several names, the one with the highest source is
// used.
enum class NameSource : uint32_t {
  kProgram = 0,
  kMainClass = 1,
  kInit = 2,
  kEnvironment = 3,
};

struct Header {
  std::array<char, 8> magic;
  uint32_t byte_order;
  uint32_t version;
  uint32_t header_size;  // where the first record starts
  State state;
  uint64_t used;  // where the last record ends; a release store here publishes a record
  uint64_t instance;
  int64_t start_time_ns;
  int64_t end_time_ns;
  uint64_t pid_namespace;
  uint64_t start_ticks;
  int64_t jvm_begin_ms;
  uint32_t pid;
  uint32_t image;
  NameSource name_source;
  std::array<char, 36> reserved;
  std::array<char, 256> name;
};
static_assert(sizeof(Header) == 384 && offsetof(Header, name) == 128);

enum class RecordKind : uint32_t {
  kPadding = 1,
  kFamily = 2,
  kSeries = 3,
  kCells = 4,
  kTable = 5,
  kTableCopy = 6,
  kReadings = 7,  // format/readings.h has its layout
};

inline constexpr size_t kRecordAlignment = 8;

struct RecordHeader {
  uint32_t size;  // of the whole record
  RecordKind kind;
};

enum class Type : uint16_t {
  kCounter = 1,
  kFractionalCounter = 2,
  kGauge = 3,
  kMaximum = 4,
  kHistogram = 5,
  kSummary = 6,
  kInfo = 7,
};

// Followed by the bounds, then by strings: name, help and the label names.
struct FamilyRecord {
  RecordHeader header;
  Type type;
  uint16_t label_count;
  uint32_t bound_count;
};

// Followed by one string per label.
struct SeriesRecord {
  RecordHeader header;
  uint32_t family;  // The position among the family records, from 0.
  uint32_t first_cell;
};

// Followed by 8 bytes per cell. A cell's value is its sum over all the records that cover it.
struct CellsRecord {
  RecordHeader header;
  uint32_t first_cell;
  uint32_t cell_count;
};
static_assert(sizeof(FamilyRecord) == 16 && sizeof(SeriesRecord) == 16 &&
              sizeof(CellsRecord) == 16);

// Followed by the views, unaligned.
struct TableRecord {
  RecordHeader header;
  uint32_t cell_count;
  uint32_t view_count;
};

// Followed, for each label, by a ValueCount and that many strings.
struct ViewHeader {
  uint32_t family;
  uint32_t first_cell;
  uint32_t label_count;
};
using ValueCount = uint32_t;

// Followed by 8 bytes per cell. A table's cell is a count, and the sum over its copies.
struct TableCopyRecord {
  RecordHeader header;
  uint32_t table;  // The position among the table records, from 0.
  uint32_t cell_count;
};
static_assert(sizeof(TableRecord) == 16 && sizeof(ViewHeader) == 12 &&
              sizeof(TableCopyRecord) == 16);

using StringLength = uint16_t;  // precedes a string's bytes, unaligned

constexpr bool IsKnown(Type type) { return type >= Type::kCounter && type <= Type::kInfo; }

// A level is a value that is set, as opposed to a total that is added to.
constexpr bool IsLevel(Type type) {
  return type == Type::kGauge || type == Type::kMaximum || type == Type::kInfo;
}

// A histogram or summary keeps its sum in its first cell, and its counts in the following ones.
constexpr bool HasSum(Type type) { return type == Type::kHistogram || type == Type::kSummary; }

// Whether a series' first cell is summed as a double. All other cells are summed as integers.
constexpr bool FirstCellIsReal(Type type) {
  return type == Type::kFractionalCounter || HasSum(type);
}

constexpr size_t CellsPerSeries(Type type, size_t bound_count) {
  return HasSum(type) ? bound_count + 2 : 1;
}

// A level's cell holds a double. Zero is written as -0.0, so that a cell of all zero bits, as in
// untouched memory, means that the series is absent.
inline constexpr uint64_t kAbsent = 0;

constexpr uint64_t EncodeLevel(double value) {
  if (__builtin_isnan(value)) return kAbsent;
  return std::bit_cast<uint64_t>(value == 0 ? -0.0 : value);
}

constexpr double DecodeLevel(uint64_t cell) { return std::bit_cast<double>(cell) + 0.0; }

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_LAYOUT_H_
