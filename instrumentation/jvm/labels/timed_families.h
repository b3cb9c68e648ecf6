// Pairs of families that count periods of time and add up their seconds.
#ifndef VMPULSE_JVM_LABELS_TIMED_FAMILIES_H_
#define VMPULSE_JVM_LABELS_TIMED_FAMILIES_H_

#include <vmpulse/vmpulse.h>

#include <cstdint>
#include <string_view>

#include "jvm/labels/capped_family.h"
#include "jvm/labels/label_cap.h"

namespace vmpulse::jvm {

// The series that gets the seconds of one period. It is looked up when the period begins, so that
// ending the period is quick. The default value is no series.
struct SecondsSeries {
  void Add(double amount) const {
    if (cap != nullptr) seconds->Add(cap->AddWeight(placement, amount), amount);
  }

  LabelCap* cap = nullptr;
  LabelCap::Placement placement;
  CappedFractionalCounters* seconds = nullptr;
};

// A family that counts periods and a family of their seconds, under one cap. Thread-safe.
class TimedFamilies {
 public:
  TimedFamilies(LabelCap& cap, vmpulse_counter (*count_family)(const char*),
                vmpulse_fractional_counter (*seconds_family)(const char*))
      : cap_(cap), counts_(cap, count_family), seconds_(cap, seconds_family) {}

  SecondsSeries Find(std::string_view value) { return At(cap_.Find(value)); }
  SecondsSeries FindClass(std::string_view name) { return At(cap_.FindClass(name)); }

  // Counts periods, under the same label as the series.
  void Count(const SecondsSeries& series, uint64_t count = 1) {
    counts_.Add(series.placement, static_cast<double>(count));
  }

 private:
  SecondsSeries At(const LabelCap::Placement& placement) {
    if (placement.slot != 0) seconds_.Add(placement, 0);  // The series exists from the start.
    return {&cap_, placement, &seconds_};
  }

  LabelCap& cap_;
  CappedCounters counts_;
  CappedFractionalCounters seconds_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_TIMED_FAMILIES_H_
