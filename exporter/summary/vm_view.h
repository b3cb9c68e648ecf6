// One VM's part of a snapshot.
#ifndef VMPULSE_SUMMARY_VM_VIEW_H_
#define VMPULSE_SUMMARY_VM_VIEW_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/snapshot/snapshot.h"
#include "summary/topics.h"

namespace vmpulse::summary {

// It borrows from the snapshot.
class VmView {
 public:
  explicit VmView(const ListedVm& listed) : entry(&listed) {}

  // Calls `visit` with the labels and the number of each selected series that has one.
  template <typename Visit>
  void ForEach(const Selection& selection, Visit visit) const {
    const auto slice = slices_.find(selection.family != nullptr ? selection.family->name : "");
    if (slice == slices_.end()) return;
    std::string wanted;
    AppendLabel(wanted, selection.label, selection.value);
    slice->second->ForEachSeries([&](LabelsView labels, const Value& value) {
      // In a label's value, quotes are escaped.
      if (labels.text().find(wanted) == std::string_view::npos) return;
      if (const auto number = NumberOf(value, selection.is_count)) visit(labels, *number);
    });
  }

  // Returns nothing if no series is selected.
  [[nodiscard]] std::optional<double> Sum(const Selection& selection) const;

  // Whether the agent has this probe on.
  [[nodiscard]] bool Runs(std::string_view probe) const;

  // It tells this VM from all others, also from an earlier one with the same labels.
  [[nodiscard]] std::string Key() const;

  const ListedVm* entry;

 private:
  friend std::vector<VmView> ViewsOf(const Snapshot& snapshot);
  static std::optional<double> NumberOf(const Value& value, bool is_count);

  std::map<std::string_view, const Slice*> slices_;
};

// Returns a view of each VM that is served.
std::vector<VmView> ViewsOf(const Snapshot& snapshot);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_VM_VIEW_H_
