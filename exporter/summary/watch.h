// Follows several VMs from one snapshot to the next.
#ifndef VMPULSE_SUMMARY_WATCH_H_
#define VMPULSE_SUMMARY_WATCH_H_

#include <map>
#include <string>
#include <vector>

#include "summary/history.h"

namespace vmpulse::summary {

class Watch {
 public:
  explicit Watch(Windows windows = {}) : windows_(windows) {}

  // Adds a reading of each VM, and forgets those that are not among them.
  void Add(const std::vector<VmView>& views, Moment now = Moment::Now());

  // The summaries are in the order of the VMs' labels.
  [[nodiscard]] std::vector<Summary> Summarise(size_t max_rows, bool wants_totals = false) const;
  [[nodiscard]] bool AwaitsPoll() const;

 private:
  Windows windows_;
  std::map<std::string, History> histories_;  // By VmView::Key.
};

// Returns the live VMs with that name, or else with that process id. If all such VMs are dead, it
// returns the one that started last.
std::vector<VmView> Named(std::vector<VmView> views, std::string_view name_or_pid);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_WATCH_H_
