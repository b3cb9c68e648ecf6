#include "jvm/mbeans/series/publisher.h"

#include <algorithm>
#include <utility>

namespace vmpulse::jvm::mbeans {
namespace {

std::vector<Family> GroupByName(std::span<const Entry* const> entries, size_t max_families,
                                Drops& drops) {
  std::vector<Family> families = Group(entries, max_families, drops);
  std::ranges::sort(families, {}, &Family::Name);
  return families;
}

std::vector<const Family*> Merge(std::span<const Family> many, std::span<const Family> few) {
  std::vector<const Family*> all;
  all.reserve(many.size() + few.size());
  for (const Family& family : many) all.push_back(&family);
  for (const Family& family : few) {
    all.insert(std::ranges::upper_bound(all, family.Name(), {}, &Family::Name), &family);
  }
  return all;
}

}  // namespace

void Publisher::SetEntries(std::span<const Entry* const> entries, uint32_t flags) {
  is_written_ = false;
  families_.clear();
  drops_.clear();
  flags_ = flags;
  families_ = GroupByName(entries, segment::kMaxReadingFamilies - OwnSeries::kMaxFamilies, drops_);
}

Drops Publisher::CountDrops() const {
  Drops drops = drops_;
  for (const Family& family : families_) CountNegativeCounters(family, drops);
  return drops;
}

int Publisher::Publish(OwnSeries own, ReadingsFile& file) {
  const bool has_same_series = std::exchange(is_written_, false) && own.HasSameSeries(own_);
  own_ = std::move(own);
  std::vector<const Entry*> own_entries;
  for (const Entry& entry : own_.entries()) own_entries.push_back(&entry);
  Drops none;
  const std::vector<Family> own_families = GroupByName(own_entries, OwnSeries::kMaxFamilies, none);
  const std::vector<const Family*> all = Merge(families_, own_families);

  std::vector<uint64_t> values;
  for (const Family* family : all) AppendValues(*family, values);
  int error = 0;
  if (has_same_series && file.has_generation()) {
    error = file.Update(values);
  } else {
    ReadingsFile::Families written{"", static_cast<uint32_t>(all.size()), flags_};
    for (const Family* family : all) AppendFamily(*family, written.bytes);
    error = file.Replace(written, values);
  }
  is_written_ = error == 0;
  return error;
}

}  // namespace vmpulse::jvm::mbeans
