#ifndef VMPULSE_MODEL_SNAPSHOT_SLICE_H_
#define VMPULSE_MODEL_SNAPSHOT_SLICE_H_

#include <cstdint>
#include <limits>

#include "model/metric_set.h"

namespace vmpulse {

// The series that one VM has in one family. It borrows everything.
struct Slice {
  // Calls `visit` with the labels and the value of each series that is within the limit.
  template <typename Visit>
  void ForEachSeries(Visit visit) const {
    for (const Series& series : family->series()) {
      if (series.ordinal < ordinal_limit) {
        visit(family->LabelsOf(series), metrics->ValueOf(*family, series));
      }
    }
  }

  const MetricFamily* family;
  const MetricSet* metrics;
  LabelsView vm_labels;
  // Series from this ordinal on are left out.
  uint32_t ordinal_limit = std::numeric_limits<uint32_t>::max();
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_SLICE_H_
