// The file in which HotSpot keeps its own counters. The exporter reads all of it, and the agent
// reads the JVM's start time from it. The structures are those of HotSpot's perfMemory.hpp.
#ifndef VMPULSE_FORMAT_HSPERFDATA_H_
#define VMPULSE_FORMAT_HSPERFDATA_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vmpulse::hotspot {

inline constexpr std::string_view kMagic = "\xCA\xFE\xC0\xC0";
inline constexpr std::string_view kFolderPrefix = "hsperfdata_";  // the user's name follows
inline constexpr size_t kMaxFileBytes = size_t{4} << 20;          // twice what HotSpot allows

// When the JVM began to start, in milliseconds since the Unix epoch. It is 0 until the JVM has
// finished starting.
inline constexpr std::string_view kBeginTimeCounter = "sun.rt.createVmBeginTime";

// PerfDataPrologue.
struct Prologue {
  std::array<char, 4> magic;
  uint8_t is_little_endian;
  uint8_t major_version;
  uint8_t minor_version;
  uint8_t accessible;
  int32_t used;
  int32_t overflow;
  int64_t last_change;
  uint32_t first_entry;
  int32_t entry_count;
};
static_assert(sizeof(Prologue) == 32);

// PerfDataEntry. The counter's name follows it.
struct EntryHeader {
  uint32_t size;
  uint32_t name_offset;  // both offsets are from the start of the entry
  uint32_t vector_length;
  char type;
  std::array<uint8_t, 3> flags_units_variability;
  uint32_t data_offset;
};
static_assert(sizeof(EntryHeader) == 20);

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMAT_HSPERFDATA_H_
