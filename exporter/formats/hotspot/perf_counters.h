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
#include <utility>
#include <vector>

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

  using Entries = std::map<std::string, Entry, std::less<>>;

  Entry* Find(std::string_view name);

  // The entries whose names start with `group`, which must end in a dot.
  [[nodiscard]] std::pair<Entries::const_iterator, Entries::const_iterator> FindGroup(
      std::string_view group) const;

 private:
  bool ReadEntry(const FileView& file);

  Entries entries_;
  size_t next_offset_ = 0;
  int32_t count_ = 0;
};

// The current values of the counters. A counter that this JVM lacks gives no value.
class PerfCounters {
 public:
  PerfCounters(PerfIndex& index, const FileView& file);

  [[nodiscard]] std::optional<int64_t> Level(std::string_view name) const;

  // For a counter that only grows. HotSpot adds to some without atomics, so a delayed thread can
  // set them back: this is the highest value seen. `unfinished` is how many events to leave out
  // that HotSpot has counted ahead of time.
  [[nodiscard]] std::optional<int64_t> Count(std::string_view name, int64_t unfinished = 0) const;

  // Converts a Count of clock ticks to seconds.
  [[nodiscard]] std::optional<double> Seconds(std::string_view name) const;

  // Empty if it is missing, or is being rewritten.
  [[nodiscard]] std::string Text(std::string_view name) const;

  // 8 for "1.8", 17 for "17", and 0 if unknown.
  [[nodiscard]] int JavaVersion() const { return java_version_; }

  // Whether the formulas that derive numbers from the counters were checked on this version.
  [[nodiscard]] bool IsKnownJdk() const;

  // These take the start of a name, such as "sun.gc.". The names are returned without it.
  [[nodiscard]] std::vector<std::string_view> NamesIn(std::string_view group) const;
  [[nodiscard]] std::vector<uint64_t> NumbersIn(std::string_view group) const;

  // The JVM's options, with a space after each. HotSpot may have cut them short. They may hold
  // secrets.
  struct Options {
    std::string text;
    bool is_complete;
  };
  [[nodiscard]] Options ReadOptions() const;

 private:
  PerfIndex& index_;
  const FileView& file_;
  int64_t ticks_per_second_;
  int java_version_;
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
