#include "writer/families/registry.h"

#include <cerrno>
#include <cstdlib>
#include <span>

#include "format/own_families.h"

namespace vmpulse::segment {

bool Registry::Start() {
  families_ = static_cast<Family**>(calloc(kMaxFamilies, sizeof(Family*)));
  if (families_ == nullptr) return false;
  refusals_ = Add(kRefusals);
  overflows_ = Add(kOverflows);
  Family* ignored = Add(kIgnoredAmounts);
  Family* shortages = Add(kShardShortages);
  if (!refusals_ || !overflows_ || !ignored || !shortages) return false;
  // These two are counted where no lock may be waited for, so their series exist from the start.
  ignored_amounts_ = {GetOwnSeries(*ignored, nullptr)};
  shard_shortages_ = {GetOwnSeries(*shortages, nullptr)};
  return true;
}

Registry::Declared Registry::Declare(const vmpulse_family_spec& spec) {
  if (const auto refusal = Check(spec)) return {nullptr, Refuse(*refusal)};
  for (Family* family : std::span(families_, family_count_)) {
    if (!NamesCollide(family->spec(), spec)) continue;
    if (IsSameFamily(family->spec(), spec)) return {family, 0};
    return {nullptr, Refuse(Refusal::kConflict)};
  }
  Family* family = Add(spec);
  return {family, family == nullptr ? Refuse(Refusal::kNoSpace) : 0};
}

Family* Registry::Add(const vmpulse_family_spec& spec) {
  if (family_count_ == kMaxFamilies) return nullptr;
  Family* family = Family::Create(spec, family_count_, arena_, cells_);
  if (family != nullptr) families_[family_count_++] = family;
  return family;
}

int Registry::Refuse(Refusal refusal) {
  vmpulse_add({GetOwnSeries(*refusals_, &kRefusalReasons[static_cast<size_t>(refusal)])}, 1);
  if (refusal == Refusal::kConflict) return EEXIST;
  return refusal == Refusal::kNoSpace ? ENOSPC : EINVAL;
}

uint32_t Registry::Get(Family& family, const char* const* values) {
  const SeriesKey key(values, family.spec().label_count);
  if (const uint32_t handle = family.Find(key)) return handle;

  // A VM with unbounded label values gets here on every look-up, so overflow must not wait for the
  // lock.
  const Family::Placement placement = family.Place(key);
  if (const auto reason = family.CertainOverflow(key, placement)) {
    const uint32_t overflow = family.FindFixed(placement.fixed);
    const uint32_t counter = family.overflow_counter(*reason).load();
    if (overflow != 0 && counter != 0) {
      if (const uint32_t just_created = family.Find(key)) return just_created;
      vmpulse_add({counter}, 1);
      return overflow;
    }
  }

  const WriterLock lock(mutex_);
  const Lookup lookup = FindOrCreate(family, key);
  if (lookup.overflow) CountOverflow(family, *lookup.overflow);
  return lookup.handle;
}

Registry::Lookup Registry::FindOrCreate(Family& family, const SeriesKey& key) {
  if (const uint32_t handle = family.Find(key)) return {handle, std::nullopt};
  const Family::Placement placement = family.Place(key);
  std::optional<Overflow> overflow = family.CertainOverflow(key, placement);
  if (!overflow && !placement.is_fixed) {
    if (const uint32_t handle = family.CreateSeries(key)) return {handle, std::nullopt};
    overflow = Overflow::kNoSpace;
  }
  const uint32_t handle = family.FindFixed(placement.fixed);
  return {handle != 0 ? handle : family.CreateFixedSeries(placement.fixed), overflow};
}

uint32_t Registry::GetOwnSeries(Family& family, const char* const* values) {
  const SeriesKey key(values, family.spec().label_count);
  // The library's own series may use the room that is kept for declarations. Otherwise a full
  // segment could not report which family overflowed.
  const bool is_new = family.Find(key) == 0 && !family.Place(key).is_fixed;
  const uint32_t handle = is_new ? family.CreateSeries(key) : 0;
  return handle != 0 ? handle : FindOrCreate(family, key).handle;
}

void Registry::CountOverflow(Family& family, Overflow kind) {
  std::atomic<uint32_t>& counter = family.overflow_counter(kind);
  if (counter.load() == 0) {
    const std::array values = {family.spec().name, kOverflowReasons[static_cast<size_t>(kind)]};
    counter.store(GetOwnSeries(*overflows_, values.data()));
  }
  vmpulse_add({counter.load()}, 1);
}

}  // namespace vmpulse::segment
