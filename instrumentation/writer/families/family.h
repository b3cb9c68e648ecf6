// One declared family and its series.
#ifndef VMPULSE_WRITER_FAMILIES_FAMILY_H_
#define VMPULSE_WRITER_FAMILIES_FAMILY_H_

#include <vmpulse/vmpulse.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "writer/families/series_index.h"
#include "writer/memory/arena.h"
#include "writer/memory/cell_store.h"

namespace vmpulse::segment {

// Why a label set was sent to the overflow series.
enum class Overflow { kSeriesLimit, kNoSpace, kBadValue };
inline constexpr size_t kOverflowKinds = 3;

// This bit is set in the handle of an overflow gauge, which stands for many label sets.
inline constexpr uint32_t kOverflowGaugeBit = 1U << 31;

// A family's fixed series are those in which every open-ended label has the value VMPULSE_OVERFLOW.
// There is one for each combination of its enumerated labels. Their room is reserved when the
// family is declared, so a look-up can always return a series. In a family without open-ended
// labels, every series is a fixed one.
class Family {
 public:
  struct Placement {
    size_t fixed;        // The fixed series that the key names, or that it would overflow into.
    bool is_fixed;       // The key names that series itself.
    bool has_bad_value;  // A value is too long, or is not one that its label lists.
  };

  // Writes the family's record. Returns null when out of room. Needs the writer's lock.
  static Family* Create(const vmpulse_family_spec& spec, uint32_t number, Arena& arena,
                        CellStore& cells);

  // These need no lock. Those that find a series return its handle, or 0.
  [[nodiscard]] const vmpulse_family_spec& spec() const { return *spec_; }
  [[nodiscard]] uint32_t number() const { return number_; }
  [[nodiscard]] const vmpulse_buckets_v1* buckets() const { return buckets_; }  // of a histogram
  [[nodiscard]] uint32_t Find(const SeriesKey& key) const { return index_.Find(key); }
  [[nodiscard]] uint32_t FindFixed(size_t fixed) const { return fixed_handles_[fixed].load(); }
  [[nodiscard]] Placement Place(const SeriesKey& key) const;
  // Returns why a new series with this key is certain to overflow, or nothing if it may fit.
  [[nodiscard]] std::optional<Overflow> CertainOverflow(const SeriesKey& key,
                                                        const Placement& placement) const;
  void set_limit(size_t limit) { limit_.store(limit); }
  std::atomic<uint32_t>& overflow_counter(Overflow kind) {
    return overflow_counters_[static_cast<size_t>(kind)];
  }

  // These create a series, which must not exist yet, and return its handle. They need the writer's
  // lock.
  uint32_t CreateSeries(const SeriesKey& key);  // Returns 0 if there is no room.
  uint32_t CreateFixedSeries(size_t fixed);

 private:
  using Values = std::array<const char*, kMaxLabels>;

  Family(vmpulse_family_spec* spec, uint32_t number, Arena& arena, CellStore& cells)
      : spec_(spec), number_(number), arena_(arena), cells_(cells) {}

  bool ReserveFixedSeries();
  void WriteRecord();
  [[nodiscard]] uint32_t RecordSize() const;
  [[nodiscard]] size_t SeriesCells() const;
  [[nodiscard]] Values FixedValues(size_t fixed) const;
  const char* WriteSeries(const SeriesKey& key, uint32_t first_cell);

  vmpulse_family_spec* spec_;
  uint32_t number_;
  Arena& arena_;
  CellStore& cells_;
  SeriesIndex index_;
  const vmpulse_buckets_v1* buckets_ = nullptr;
  uint32_t first_fixed_cell_ = 0;
  std::atomic<uint32_t>* fixed_handles_ = nullptr;
  std::atomic<size_t> series_count_ = 0;
  std::atomic<size_t> limit_ = VMPULSE_DEFAULT_SERIES_LIMIT;
  std::array<std::atomic<uint32_t>, kOverflowKinds> overflow_counters_{};
};

inline Family* Unwrap(vmpulse_family* family) { return reinterpret_cast<Family*>(family); }

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FAMILIES_FAMILY_H_
