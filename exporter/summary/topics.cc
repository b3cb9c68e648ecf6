#include "summary/topics.h"

#include <algorithm>
#include <set>

namespace vmpulse::summary {

bool IsSummarised(std::string_view family) {
  static const std::set<std::string_view> kNames = [] {
    std::set<std::string_view> names = {vocabulary::vmpulse_agent_last_poll_timestamp_seconds.name,
                                        vocabulary::vmpulse_agent_poll_interval_seconds.name,
                                        vocabulary::vmpulse_agent_probe_enabled.name};
    const auto add = [&names](const Selection& selection) {
      if (selection.family != nullptr) names.insert(selection.family->name);
    };
    for (const FigureSpec& figure : kFigures) {
      std::ranges::for_each(figure.from, add);
      std::ranges::for_each(figure.limit, add);
    }
    for (const Topic& topic : kTopics) std::ranges::for_each(topic.from, add);
    return names;
  }();
  return kNames.contains(family);
}

bool IsSampledByAgent(const vmpulse_family_spec& family) {
  constexpr std::array kOthers = {&catalog::vmpulse_blocked_threads,
                                  &catalog::vmpulse_contention_site_seconds_total,
                                  &catalog::vmpulse_lock_holder_seconds_total,
                                  &catalog::vmpulse_resource_wait_seconds_total,
                                  &catalog::vmpulse_virtual_thread_pinned_seconds_total,
                                  &catalog::vmpulse_site_class_loaders};
  return std::string_view(family.name).starts_with("vmpulse_estimated_") ||
         std::ranges::count(kOthers, &family) > 0;
}

}  // namespace vmpulse::summary
