// Makes one family out of what several sources of one VM say under the same name.
#ifndef VMPULSE_MODEL_MERGE_H_
#define VMPULSE_MODEL_MERGE_H_

#include <cstddef>
#include <span>

#include "model/metric_set.h"
#include "model/vm.h"

namespace vmpulse {

struct Contribution {
  Source source;
  const MetricFamily* family;
  const MetricSet* set;
};

// The contributions must agree on their TypeName. Where several have the same series:
//  - /proc wins. Next, a count stays with hsperfdata, so that it cannot fall when an agent is
//    attached, and a level comes from a segment, which is fresher.
//  - Among segments, counts add up and maxima take the largest. A gauge that several set has no
//    right value, not even if they agree, since it may be an amount or a setting: it is left out,
//    and counted in `dropped`, as is a histogram with other bounds.
MetricSet Merge(std::span<const Contribution> contributions, size_t& dropped);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_MERGE_H_
