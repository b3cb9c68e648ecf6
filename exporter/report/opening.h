// The summary with which a report opens.
#ifndef VMPULSE_REPORT_OPENING_H_
#define VMPULSE_REPORT_OPENING_H_

#include <span>
#include <vector>

#include "config/settings.h"
#include "summary/watch.h"

namespace vmpulse::report {

class Opening {
 public:
  Opening(std::span<const Vm> vms, const config::Settings& settings) { Read(vms, settings); }

  // After a second reading, the summaries have rates and not totals.
  void Read(std::span<const Vm> vms, const config::Settings& settings);
  [[nodiscard]] std::vector<summary::Summary> Summaries() const;

 private:
  summary::Watch watch_{summary::kSinceFirstReading};
  int readings_ = 0;
};

}  // namespace vmpulse::report

#endif  // VMPULSE_REPORT_OPENING_H_
