#include "jvm/readings.h"

#include <algorithm>
#include <utility>

namespace vmpulse::jvm {

void Readings::Put(const vmpulse_family_spec& family, double value, Labels labels) {
  vmpulse_family* declared = vmpulse_declare(&family);
  if (family.type == VMPULSE_COUNTER) {
    const vmpulse_counter counter = vmpulse_counter_get(declared, labels.begin());
    vmpulse_add(counter, static_cast<uint64_t>(Growth(counter.cell_, value)));
  } else if (family.type == VMPULSE_FRACTIONAL_COUNTER) {
    const auto counter = vmpulse_fractional_counter_get(declared, labels.begin());
    vmpulse_add_fractional(counter, Growth(counter.cell_, value));
  } else if (family.type == VMPULSE_INFO) {
    vmpulse_info_set(vmpulse_info_get(declared, labels.begin()));
  } else {
    const vmpulse_gauge gauge = vmpulse_gauge_get(declared, labels.begin());
    vmpulse_gauge_set(gauge, value);
    fresh_.insert(gauge.cell_);
  }
}

void Readings::PutSummary(const vmpulse_family_spec& family, double count, double sum,
                          Labels labels) {
  const vmpulse_summary summary = vmpulse_summary_get(vmpulse_declare(&family), labels.begin());
  vmpulse_summary_add(summary, static_cast<uint64_t>(Growth(summary.cell_ + 1, count)),
                      Growth(summary.cell_, sum));
}

void Readings::Finish() {
  for (const uint32_t cell : shown_) {
    if (!fresh_.contains(cell)) vmpulse_gauge_clear({cell});
  }
  shown_ = std::exchange(fresh_, {});
}

// The total is added up here as it is in the segment, so rounding errors do not pile up.
double Readings::Growth(uint32_t cell, double total) {
  double& published = totals_[cell];
  const double growth = std::max(0.0, total - published);
  published += growth;
  return growth;
}

}  // namespace vmpulse::jvm
