// Makes one family out of what several sources of one VM give under the same name.
#ifndef VMPULSE_MODEL_SNAPSHOT_MERGE_H_
#define VMPULSE_MODEL_SNAPSHOT_MERGE_H_

#include <cstddef>
#include <span>

#include "model/metric_set.h"
#include "model/source.h"

namespace vmpulse {

struct Contribution {
  const Source* source;
  const MetricFamily* family;
  const MetricSet* metrics;
};

// The contributions must agree on their TypeName. If several have the same series, only those whose
// source has the highest priority count.
//
// Several may remain, because each copy of the library in a process writes a segment. Their counts
// are added up, and of their maxima the largest is taken. A gauge that several have set is left out
// even if they agree, since it may be an amount to add up or a setting that they share. So is a
// histogram whose bounds differ from the first one's. Both are counted in `dropped`.
MetricSet Merge(std::span<const Contribution> contributions, size_t& dropped);

// Returns the contribution that Merge would only copy, or null if there is none.
const Contribution* SoleWinner(std::span<const Contribution> contributions);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_MERGE_H_
