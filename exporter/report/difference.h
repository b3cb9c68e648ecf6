// What happened between two readings.
#ifndef VMPULSE_REPORT_DIFFERENCE_H_
#define VMPULSE_REPORT_DIFFERENCE_H_

#include <list>
#include <span>
#include <vector>

#include "config/settings.h"
#include "model/vm.h"
#include "report/file_index.h"
#include "report/report.h"

namespace vmpulse::report {

// A reading of some VMs, with its own copy of their numbers.
class Baseline {
 public:
  explicit Baseline(std::span<const Vm> vms);
  Baseline(Baseline&&) = default;
  Baseline(const Baseline&) = delete;

  [[nodiscard]] const std::vector<Vm>& vms() const { return vms_; }
  [[nodiscard]] const FileIndex& index() const { return index_; }

  // If `vms` are the same VMs at a later time, this subtracts the baseline from them. Otherwise it
  // gives both sums, to be shown side by side. The `new_vms` started after the baseline was read,
  // so nothing is subtracted from their counts.
  [[nodiscard]] ReportInput Until(std::span<const Vm> vms, std::span<const Vm> new_vms,
                                  const config::Settings& settings) const;

 private:
  std::vector<Vm> vms_;
  std::list<MetricSet> metrics_;
  FileIndex index_;
};

VmSum Sum(std::span<const Vm> vms, const config::Settings& settings);

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_DIFFERENCE_H_
