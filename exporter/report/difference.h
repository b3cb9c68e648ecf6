// What happened between two readings.
#ifndef VMPULSE_REPORT_DIFFERENCE_H_
#define VMPULSE_REPORT_DIFFERENCE_H_

#include <list>
#include <span>
#include <vector>

#include "config/settings.h"
#include "model/vm.h"
#include "report/part_index.h"
#include "report/report.h"

namespace vmpulse::report {

// A reading of some VMs, with its own copy of their numbers.
class Baseline {
 public:
  explicit Baseline(std::span<const Vm> vms);
  Baseline(Baseline&&) = default;
  Baseline(const Baseline&) = delete;

  [[nodiscard]] const std::vector<Vm>& vms() const { return vms_; }
  [[nodiscard]] const PartIndex& index() const { return index_; }

  // The difference if these are the same VMs later on, and otherwise a comparison. The `newborn`
  // started after this reading, and count in full.
  [[nodiscard]] Counts Until(std::span<const Vm> vms, std::span<const Vm> newborn,
                             const config::Settings& settings) const;

 private:
  std::vector<Vm> vms_;
  std::list<MetricSet> metrics_;
  PartIndex index_;
};

Tally Sum(std::span<const Vm> vms, const config::Settings& settings);

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_DIFFERENCE_H_
