// A family of gauges under a cap, whose values are all replaced at once.
#ifndef VMPULSE_JVM_LABELS_CAPPED_GAUGES_H_
#define VMPULSE_JVM_LABELS_CAPPED_GAUGES_H_

#include <vmpulse/vmpulse.h>

#include <functional>
#include <map>
#include <string>

#include "jvm/labels/capped_family.h"
#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {

// Not thread-safe.
class CappedGauges {
 public:
  template <typename... Labels>
  CappedGauges(LabelCap& cap, vmpulse_gauge (*get)(Labels...)) : cap_(cap), gauges_(cap, get) {}

  // Takes the values by their joined labels. Any other series that has had a value becomes 0.
  void Replace(const std::map<std::string, double>& values) {
    for (auto& [slot, value] : values_) value = 0;
    std::multimap<double, const std::string*, std::greater<>> largest;
    double sum = 0;
    for (const auto& [labels, value] : values) {
      largest.emplace(value, &labels);
      sum += value;
    }
    for (const auto& [value, labels] : largest)
      values_[cap_.FindLevel(*labels, value, sum)] += value;
    for (const auto& [slot, value] : values_) vmpulse_gauge_set(gauges_[slot], value);
  }

  // Makes every series absent.
  void Clear() {
    for (const auto& [slot, value] : values_) vmpulse_gauge_clear(gauges_[slot]);
    values_.clear();
  }

 private:
  LabelCap& cap_;
  CappedFamily<vmpulse_gauge> gauges_;
  std::map<LabelCap::Slot, double> values_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_CAPPED_GAUGES_H_
