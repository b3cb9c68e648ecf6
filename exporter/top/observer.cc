#include "top/observer.h"

#include <fmt/format.h>

#include <utility>

#include "base/printable.h"
#include "discovery/filter.h"
#include "screen/list_screen.h"

namespace vmpulse::top {

Observer::Observer(config::Settings settings, std::string subject, summary::Windows windows)
    : settings_(std::move(settings)), subject_(std::move(subject)), watch_(windows) {
  // A VM that was asked for is shown for as long as its file exists.
  if (!subject_.empty()) settings_.vms.grace_period = std::chrono::years(40);
}

void Observer::Read() {
  SearchResult result = inventory_.Refresh(settings_);
  const summary::Moment now = summary::Moment::Now();
  unreadable_files_ = result.errors.size();
  for (Vm& vm : result.vms) vm.readings = nullptr;
  SnapshotFilter filter = FilterOf(settings_);
  filter.accepts_family = summary::IsSummarised;
  const Snapshot snapshot(std::move(result.vms), std::move(filter));
  std::vector<summary::VmView> views = summary::ViewsOf(snapshot);
  if (!subject_.empty()) views = Named(std::move(views), subject_);
  watch_.Add(views, now);
}

std::vector<summary::Summary> Observer::Summarise(size_t max_rows) const {
  std::vector<summary::Summary> summaries = watch_.Summarise(max_rows);
  screen::SortForList(summaries);
  return summaries;
}

std::string Observer::WhyNone() const {
  const std::string what = subject_.empty() ? "No VM was found"
                                            : fmt::format("No VM has the name or process id \"{}\"",
                                                          Printable(subject_));
  return what + ". `vmpulse list` says where it looked.";
}

}  // namespace vmpulse::top
