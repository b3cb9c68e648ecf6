#include "summary/vm_view.h"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

namespace vmpulse::summary {

std::optional<double> VmView::NumberOf(const Value& value, bool is_count) {
  if (const auto* count = std::get_if<uint64_t>(&value)) return static_cast<double>(*count);
  if (const auto* real = std::get_if<double>(&value); real != nullptr && std::isfinite(*real)) {
    return *real;
  }
  if (const auto* distribution = std::get_if<Distribution>(&value)) {
    return is_count ? static_cast<double>(distribution->count) : distribution->sum;
  }
  return std::nullopt;
}

std::optional<double> VmView::Sum(const Selection& selection) const {
  std::optional<double> sum;
  ForEach(selection,
          [&sum](LabelsView /*labels*/, double number) { sum = sum.value_or(0) + number; });
  return sum;
}

bool VmView::Runs(std::string_view probe) const {
  return Sum({&vocabulary::vmpulse_agent_probe_enabled, "probe", probe}) == 1.0;
}

std::string VmView::Key() const {
  return fmt::format("{}{}", entry->labels().text(), entry->vm.start_time);
}

std::vector<VmView> ViewsOf(const Snapshot& snapshot) {
  std::vector<VmView> views;
  std::unordered_map<const char*, size_t> by_labels;  // A slice borrows its VM's own label text.
  for (const ListedVm& entry : snapshot.vms()) {
    if (entry.state != ServingState::kServed) continue;
    by_labels[entry.labels().text().data()] = views.size();
    views.emplace_back(entry);
  }
  for (const auto& [name, slices] : snapshot.families()) {
    if (!IsSummarised(name)) continue;
    for (const Slice& slice : slices) {
      const auto found = by_labels.find(slice.vm_labels.text().data());
      if (found != by_labels.end()) views[found->second].slices_[name] = &slice;
    }
  }
  return views;
}

}  // namespace vmpulse::summary
