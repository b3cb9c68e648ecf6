// One declared family and its series.
#ifndef VMPULSE_WRITER_FAMILY_H_
#define VMPULSE_WRITER_FAMILY_H_

#include <vmpulse/vmpulse.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "writer/arena.h"
#include "writer/cell_store.h"
#include "writer/series_index.h"

namespace vmpulse::segment {

// Why a label set was sent to the overflow series.
enum class Overflow { kSeriesLimit, kNoSpace, kBadValue };
inline constexpr size_t kOverflowKinds = 3;

// Set in the handle of a gauge that many label sets share.
inline constexpr uint32_t kSharedGaugeBit = 1U << 31;

// A family's fixed series are those whose open-ended labels all read VMPULSE_OVERFLOW: one for each
// combination of its enumerated labels. Their room is set aside when the family is declared, so a
// look-up always has somewhere to count. Without open-ended labels, every series is a fixed one.
class Family {
 public:
  struct Placement {
    size_t fixed;   // the fixed series that a key is, or overflows into
    bool is_fixed;  // the key is that series
    bool is_bad;    // a value is too long, or not among its label's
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
  // Why a new series with this key would overflow, as far as can be told without trying.
  [[nodiscard]] std::optional<Overflow> CertainOverflow(const SeriesKey& key,
                                                        const Placement& placement) const;
  void set_limit(size_t limit) { limit_.store(limit); }
  std::atomic<uint32_t>& overflow_counter(Overflow kind) {
    return overflow_counters_[static_cast<size_t>(kind)];
  }

  // These need the writer's lock, and a series that does not exist yet.
  uint32_t Admit(const SeriesKey& key);  // 0 when out of room
  uint32_t AdmitFixed(size_t fixed);

 private:
  using Values = std::array<const char*, kMaxLabels>;

  Family(vmpulse_family_spec* spec, uint32_t number, Arena& arena, CellStore& cells)
      : spec_(spec), number_(number), arena_(arena), cells_(cells) {}

  bool SetAsideRoom();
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
  std::atomic<size_t> admitted_ = 0;
  std::atomic<size_t> limit_ = VMPULSE_DEFAULT_SERIES_LIMIT;
  std::array<std::atomic<uint32_t>, kOverflowKinds> overflow_counters_{};
};

inline Family* Unwrap(vmpulse_family* family) { return reinterpret_cast<Family*>(family); }

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FAMILY_H_
