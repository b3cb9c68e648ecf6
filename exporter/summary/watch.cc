#include "summary/watch.h"

#include <algorithm>
#include <utility>

namespace vmpulse::summary {

void Watch::Add(const std::vector<VmView>& views, Moment now) {
  std::map<std::string, History> known = std::exchange(histories_, {});
  for (const VmView& view : views) {
    const std::string key = view.Key();
    histories_.insert(known.extract(key));
    histories_.try_emplace(key, windows_).first->second.Add(view, now);
  }
}

std::vector<Summary> Watch::Summarise(size_t max_rows, bool wants_totals) const {
  std::vector<Summary> summaries;
  summaries.reserve(histories_.size());
  for (const auto& [key, history] : histories_) {
    summaries.push_back(history.Summarise(max_rows, wants_totals));
  }
  return summaries;
}

bool Watch::AwaitsPoll() const {
  return std::ranges::any_of(histories_, [](const auto& pair) { return pair.second.AwaitsPoll(); });
}

std::vector<VmView> Named(std::vector<VmView> views, std::string_view name_or_pid) {
  const bool is_name = std::ranges::any_of(
      views, [&](const VmView& view) { return view.entry->vm.name == name_or_pid; });
  std::erase_if(views, [&](const VmView& view) {
    const Vm& vm = view.entry->vm;
    if (is_name) return vm.name != name_or_pid;
    return vm.pid != name_or_pid &&
           (!vm.visible_pid || std::to_string(*vm.visible_pid) != name_or_pid);
  });
  const auto is_dead = [](const VmView& view) {
    return view.entry->vm.liveness == Liveness::kDead;
  };
  if (!views.empty() && std::ranges::all_of(views, is_dead)) {
    return {
        std::ranges::max(views, {}, [](const VmView& view) { return view.entry->vm.start_time; })};
  }
  std::erase_if(views, is_dead);
  return views;
}

}  // namespace vmpulse::summary
