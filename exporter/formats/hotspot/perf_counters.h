// The named counters in a HotSpot JVM's hsperfdata file.
#ifndef VMPULSE_FORMATS_HOTSPOT_PERF_COUNTERS_H_
#define VMPULSE_FORMATS_HOTSPOT_PERF_COUNTERS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "format/hsperfdata.h"
#include "formats/file_view.h"

namespace vmpulse::hotspot {

// Where each counter is in the file. It is kept from one read to the next.
class PerfIndex {
 public:
  struct Entry {
    size_t offset;
    size_t text_size;  // 0 for a number
    int64_t highest = 0;
  };

  // Adds the entries that are new. Throws ReadError.
  void Update(FileView& file);

  Entry* Find(std::string_view name);

 private:
  bool ReadEntry(const FileView& file);

  std::map<std::string, Entry, std::less<>> entries_;
  size_t next_offset_ = 0;
  int32_t count_ = 0;
};

// The current values of the counters. A counter that this JVM lacks gives no value.
class PerfCounters {
 public:
  PerfCounters(PerfIndex& index, const FileView& file);

  [[nodiscard]] std::optional<int64_t> Level(std::string_view name) const;

  // For a counter that only grows. HotSpot adds to some without atomics, so a delayed thread can
  // set them back: this is the highest value seen.
  [[nodiscard]] std::optional<int64_t> Count(std::string_view name) const;

  // Converts a Count of clock ticks to seconds.
  [[nodiscard]] std::optional<double> Seconds(std::string_view name) const;

  // Empty if it is missing, or is being rewritten.
  [[nodiscard]] std::string Text(std::string_view name) const;

  // 8 for "1.8", 17 for "17", and 0 if unknown.
  [[nodiscard]] int JavaVersion() const;

 private:
  PerfIndex& index_;
  const FileView& file_;
  int64_t ticks_per_second_;
};

template <typename Number>
std::optional<Number> Sum(std::optional<Number> a, std::optional<Number> b) {
  return a && b ? std::optional(*a + *b) : std::nullopt;
}

template <typename Number>
std::optional<Number> Difference(std::optional<Number> a, std::optional<Number> b) {
  return a && b && *a >= *b ? std::optional(*a - *b) : std::nullopt;
}

}  // namespace vmpulse::hotspot

#endif  // VMPULSE_FORMATS_HOTSPOT_PERF_COUNTERS_H_
