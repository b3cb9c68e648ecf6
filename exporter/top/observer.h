// Reads the VMs of this machine for `vmpulse top`.
#ifndef VMPULSE_TOP_OBSERVER_H_
#define VMPULSE_TOP_OBSERVER_H_

#include <string>
#include <vector>

#include "config/settings.h"
#include "discovery/inventory.h"
#include "summary/watch.h"

namespace vmpulse::top {

class Observer {
 public:
  // `subject` is a VM's name or process id. If it is empty, all VMs are read.
  Observer(config::Settings settings, std::string subject, summary::Windows windows);

  void Read();

  // The summaries are in the order of the list.
  [[nodiscard]] std::vector<summary::Summary> Summarise(size_t max_rows) const;
  [[nodiscard]] bool AwaitsPoll() const { return watch_.AwaitsPoll(); }

  [[nodiscard]] const std::string& subject() const { return subject_; }
  // Returns a sentence for when there are no summaries.
  [[nodiscard]] std::string WhyNone() const;
  [[nodiscard]] size_t unreadable_files() const { return unreadable_files_; }

 private:
  config::Settings settings_;
  std::string subject_;
  Inventory inventory_;
  summary::Watch watch_;
  size_t unreadable_files_ = 0;
};

}  // namespace vmpulse::top

#endif  // VMPULSE_TOP_OBSERVER_H_
