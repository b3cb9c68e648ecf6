#include "writer/families/family.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>

#include "writer/families/family_spec.h"

namespace vmpulse::segment {
namespace {

constexpr std::string_view kOverflowValue = VMPULSE_OVERFLOW;

// A child inherits the state that gauges and infos describe, but none of the history.
bool IsInherited(Type type) { return type == Type::kGauge || type == Type::kInfo; }

uint32_t SeriesRecordSize(const SeriesKey& key) {
  return RecordSize(sizeof(SeriesRecord) + key.stored_size());
}

const vmpulse_buckets_v1* MakeBuckets(const vmpulse_family_spec& spec, void* place) {
  auto* buckets = new (place) vmpulse_buckets_v1;
  static_assert(sizeof buckets->bounds > kMaxBounds * sizeof(double));
  std::ranges::fill(buckets->bounds, HUGE_VAL);
  std::copy_n(spec.bounds, spec.bound_count, buckets->bounds);
  uint8_t bucket = 0;
  for (uint64_t exponent = 0; exponent < std::size(buckets->first); ++exponent) {
    while (std::bit_cast<double>(exponent << 52) > buckets->bounds[bucket]) ++bucket;
    buckets->first[exponent] = bucket;
  }
  return buckets;
}

}  // namespace

Family* Family::Create(const vmpulse_family_spec& spec, uint32_t number, Arena& arena,
                       CellStore& cells) {
  const size_t fixed_count = Combinations(spec);
  vmpulse_family_spec* copy = Copy(spec);
  const size_t buckets_size = spec.type == VMPULSE_HISTOGRAM ? sizeof(vmpulse_buckets_v1) : 0;
  void* block = malloc(sizeof(Family) + buckets_size + fixed_count * sizeof(std::atomic<uint32_t>));
  if (copy != nullptr && block != nullptr) {
    auto* family = new (block) Family(copy, number, arena, cells);
    char* rest = reinterpret_cast<char*>(family + 1);
    if (buckets_size != 0) family->buckets_ = MakeBuckets(spec, rest);
    family->fixed_handles_ = reinterpret_cast<std::atomic<uint32_t>*>(rest + buckets_size);
    std::uninitialized_value_construct_n(family->fixed_handles_, fixed_count);
    if (family->ReserveFixedSeries()) {
      family->WriteRecord();
      return family;
    }
  }
  free(copy);
  free(block);
  return nullptr;
}

bool Family::ReserveFixedSeries() {
  const size_t fixed_count = Combinations(*spec_);
  size_t bytes = RecordSize();
  for (size_t fixed = 0; fixed < fixed_count; ++fixed) {
    bytes += SeriesRecordSize(SeriesKey(FixedValues(fixed).data(), spec_->label_count));
  }
  if (!arena_.Reserve(bytes)) return false;
  const auto first = cells_.NewCells(fixed_count * SeriesCells(), IsInherited(TypeOf(*spec_)));
  if (!first) {
    arena_.Unreserve(bytes);
    return false;
  }
  first_fixed_cell_ = *first;
  return true;
}

uint32_t Family::RecordSize() const {
  size_t bytes = sizeof(FamilyRecord) + spec_->bound_count * sizeof(double) +
                 StringSize(spec_->name) + StringSize(spec_->help);
  for (const vmpulse_label& label : LabelsOf(*spec_)) bytes += StringSize(label.name);
  return segment::RecordSize(bytes);
}

void Family::WriteRecord() {
  char* place = arena_.Append(FamilyRecord{{RecordSize(), RecordKind::kFamily},
                                           TypeOf(*spec_),
                                           static_cast<uint16_t>(spec_->label_count),
                                           static_cast<uint32_t>(spec_->bound_count)});
  place += sizeof(FamilyRecord);
  memcpy(place, spec_->bounds, spec_->bound_count * sizeof(double));
  place += spec_->bound_count * sizeof(double);
  place = PutString(place, spec_->name);
  place = PutString(place, spec_->help);
  for (const vmpulse_label& label : LabelsOf(*spec_)) place = PutString(place, label.name);
  arena_.Commit();
}

size_t Family::SeriesCells() const { return CellsPerSeries(TypeOf(*spec_), spec_->bound_count); }

// A fixed series is numbered in mixed radix, with one digit for each label. The digit is the
// value's position in the label's list, or the list's length for VMPULSE_OVERFLOW.
Family::Placement Family::Place(const SeriesKey& key) const {
  Placement placement{0, true, false};
  for (size_t i = spec_->label_count; i-- > 0;) {
    const vmpulse_label& label = spec_->labels[i];
    size_t digit = 0;
    while (digit < label.value_count && key[i] != label.values[digit]) ++digit;
    placement.fixed = placement.fixed * (label.value_count + 1) + digit;
    if (digit == label.value_count && key[i] != kOverflowValue) {
      placement.is_fixed = false;
      placement.has_bad_value |= label.value_count > 0 || key[i].size() > kMaxValueBytes;
    }
  }
  return placement;
}

std::optional<Overflow> Family::CertainOverflow(const SeriesKey& key,
                                                const Placement& placement) const {
  if (placement.is_fixed) return std::nullopt;
  if (placement.has_bad_value) return Overflow::kBadValue;
  if (series_count_.load() >= limit_.load()) return Overflow::kSeriesLimit;
  if (!arena_.HasOptionalRoom(SeriesRecordSize(key))) return Overflow::kNoSpace;
  return std::nullopt;
}

Family::Values Family::FixedValues(size_t fixed) const {
  Values values{};
  for (size_t i = 0; i < spec_->label_count; ++i) {
    const vmpulse_label& label = spec_->labels[i];
    const size_t digit = fixed % (label.value_count + 1);
    fixed /= label.value_count + 1;
    values[i] = digit < label.value_count ? label.values[digit] : VMPULSE_OVERFLOW;
  }
  return values;
}

uint32_t Family::CreateSeries(const SeriesKey& key) {
  if (!arena_.Reserve(SeriesRecordSize(key))) return 0;
  const auto first = index_.MakeRoom() ? cells_.NewCells(SeriesCells(), IsInherited(TypeOf(*spec_)))
                                       : std::nullopt;
  if (!first) {
    arena_.Unreserve(SeriesRecordSize(key));
    return 0;
  }
  index_.Insert(key, WriteSeries(key, *first), *first);
  series_count_.fetch_add(1);
  return *first;
}

uint32_t Family::CreateFixedSeries(size_t fixed) {
  const Values values = FixedValues(fixed);
  const SeriesKey key(values.data(), spec_->label_count);
  uint32_t handle = first_fixed_cell_ + static_cast<uint32_t>(fixed * SeriesCells());
  const char* stored = WriteSeries(key, handle);
  for (size_t i = 0; i < spec_->label_count; ++i) {
    if (spec_->type == VMPULSE_GAUGE && key[i] == kOverflowValue) handle |= kOverflowGaugeBit;
  }
  if (index_.MakeRoom()) index_.Insert(key, stored, handle);
  fixed_handles_[fixed].store(handle);
  return handle;
}

const char* Family::WriteSeries(const SeriesKey& key, uint32_t first_cell) {
  char* stored = arena_.Append(SeriesRecord{
                     {SeriesRecordSize(key), RecordKind::kSeries}, number_, first_cell}) +
                 sizeof(SeriesRecord);
  key.Store(stored);
  arena_.Commit();
  return stored;
}

}  // namespace vmpulse::segment
