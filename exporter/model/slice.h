#ifndef VMPULSE_MODEL_SLICE_H_
#define VMPULSE_MODEL_SLICE_H_

#include <cstdint>
#include <limits>
#include <string_view>

#include "model/metric_set.h"

namespace vmpulse {

inline constexpr uint32_t kNoOrdinalLimit = std::numeric_limits<uint32_t>::max();

// One VM's share of a family. Borrows everything.
struct Slice {
  const MetricFamily* family;
  const uint64_t* cells;
  std::string_view vm_labels;                // as AppendLabel writes them
  uint32_t ordinal_limit = kNoOrdinalLimit;  // series from this ordinal on are left out
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SLICE_H_
