// The exporter's limits on the readings in a scrape.
#ifndef VMPULSE_MODEL_SNAPSHOT_READING_LIMIT_H_
#define VMPULSE_MODEL_SNAPSHOT_READING_LIMIT_H_

#include <cstddef>
#include <span>

#include "model/labels.h"
#include "model/snapshot/reading_slice.h"

namespace vmpulse {

struct ReadingCost {
  size_t series = 0;
  size_t bytes = 0;  // an estimate of their text
};

// Lowers the counts of the largest slices, all to the same number, until the slices fit in `limit`.
// So a family that has exploded costs the small ones nothing. Returns what they then take.
ReadingCost CutLargestFamilies(std::span<ReadingSlice> slices, ReadingCost limit,
                               const Labels& constant_labels);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_READING_LIMIT_H_
