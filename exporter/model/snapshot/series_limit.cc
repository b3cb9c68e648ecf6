#include "model/snapshot/series_limit.h"

#include <algorithm>
#include <vector>

namespace vmpulse {
namespace {

struct Cost {
  size_t samples = 0;
  size_t bytes = 0;

  void operator+=(const Cost& other) {
    samples += other.samples;
    bytes += other.bytes;
  }
  [[nodiscard]] bool Fits(size_t limit) const {
    return samples <= limit && bytes <= kMaxBytesPerVm;
  }
};

Cost CostOf(const Slice& slice, size_t series, size_t label_bytes) {
  const size_t samples = slice.family->samples_per_series();
  const size_t line_bytes = slice.family->name().size() + slice.vm_labels.text().size();
  return {series * samples, (series * line_bytes + label_bytes) * samples};
}

}  // namespace

SeriesCount ApplySeriesLimit(std::span<Slice> slices, size_t limit) {
  Cost total;
  for (const Slice& slice : slices) {
    total += CostOf(slice, slice.family->series().size(), slice.family->label_text_bytes());
  }
  if (total.Fits(limit)) return {total.samples, 0};

  std::vector<Cost> by_ordinal;
  for (const Slice& slice : slices) {
    for (const Series& series : slice.family->series()) {
      by_ordinal.resize(std::max<size_t>(by_ordinal.size(), series.ordinal + size_t{1}));
      by_ordinal[series.ordinal] += CostOf(slice, 1, series.labels.text_size);
    }
  }
  Cost kept;
  uint32_t ordinal_limit = 0;
  for (Cost with_next : by_ordinal) {
    with_next += kept;
    if (!with_next.Fits(limit)) break;
    kept = with_next;
    ++ordinal_limit;
  }
  for (Slice& slice : slices) slice.ordinal_limit = ordinal_limit;
  return {kept.samples, total.samples - kept.samples};
}

}  // namespace vmpulse
