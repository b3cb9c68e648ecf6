// The exporter's own limit on what one VM may put in a scrape.
#ifndef VMPULSE_MODEL_SNAPSHOT_SERIES_LIMIT_H_
#define VMPULSE_MODEL_SNAPSHOT_SERIES_LIMIT_H_

#include <cstddef>
#include <span>

#include "model/snapshot/slice.h"

namespace vmpulse {

// The most text that one VM's series may take in a scrape, however few they are.
inline constexpr size_t kMaxBytesPerVm = size_t{128} << 20;

struct SeriesCount {
  size_t kept = 0;
  size_t dropped = 0;
};

// Sets the ordinal limits of one VM's slices. The series that appeared first are kept, so the same
// ones are served from scrape to scrape. It counts as Prometheus does: every bucket is a series.
SeriesCount ApplySeriesLimit(std::span<Slice> slices, size_t limit);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_SERIES_LIMIT_H_
