#include "jvm/probes/base/polled_values.h"

#include <algorithm>
#include <utility>

namespace vmpulse::jvm {

void PolledValues::Put(const vmpulse_family_spec& family, double value, Labels labels) {
  vmpulse_family* declared = vmpulse_declare(&family);
  if (family.type == VMPULSE_COUNTER) {
    const vmpulse_counter counter = vmpulse_counter_get(declared, labels.begin());
    vmpulse_add(counter, static_cast<uint64_t>(Increase(counter.cell_, value)));
  } else if (family.type == VMPULSE_FRACTIONAL_COUNTER) {
    const auto counter = vmpulse_fractional_counter_get(declared, labels.begin());
    vmpulse_add_fractional(counter, Increase(counter.cell_, value));
  } else if (family.type == VMPULSE_INFO) {
    vmpulse_info_set(vmpulse_info_get(declared, labels.begin()));
  } else {
    const vmpulse_gauge gauge = vmpulse_gauge_get(declared, labels.begin());
    vmpulse_gauge_set(gauge, value);
    gauges_of_this_poll_.insert(gauge.cell_);
  }
}

void PolledValues::PutSummary(const vmpulse_family_spec& family, double count, double sum,
                              Labels labels) {
  const vmpulse_summary summary = vmpulse_summary_get(vmpulse_declare(&family), labels.begin());
  vmpulse_summary_add(summary, static_cast<uint64_t>(Increase(summary.cell_ + 1, count)),
                      Increase(summary.cell_, sum));
}

void PolledValues::EndPoll() {
  for (const uint32_t cell : gauges_of_last_poll_) {
    if (!gauges_of_this_poll_.contains(cell)) vmpulse_gauge_clear({cell});
  }
  gauges_of_last_poll_ = std::exchange(gauges_of_this_poll_, {});
}

// The increases are added up here just as in the segment, so rounding errors do not accumulate.
double PolledValues::Increase(uint32_t cell, double total) {
  double& published = totals_[cell];
  const double increase = std::max(0.0, total - published);
  published += increase;
  return increase;
}

}  // namespace vmpulse::jvm
