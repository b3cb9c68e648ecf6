#include "report/opening.h"

#include <utility>

#include "discovery/filter.h"

namespace vmpulse::report {

void Opening::Read(std::span<const Vm> vms, const config::Settings& settings) {
  SnapshotFilter filter = FilterOf(settings);
  filter.accepts_vm = SnapshotFilter::AcceptAny;  // They have been chosen already.
  std::vector<Vm> copies(vms.begin(), vms.end());
  for (Vm& vm : copies) vm.readings = nullptr;
  watch_.Add(summary::ViewsOf(Snapshot(std::move(copies), std::move(filter))));
  ++readings_;
}

std::vector<summary::Summary> Opening::Summaries() const {
  constexpr size_t kRowsOfTopic = 3;
  std::vector<summary::Summary> summaries = watch_.Summarise(kRowsOfTopic, readings_ < 2);
  // A dead VM has the totals of its whole life, which do not belong in the report of an interval.
  std::erase_if(summaries,
                [this](const auto& summary) { return readings_ >= 2 && summary.IsDead(); });
  return summaries;
}

}  // namespace vmpulse::report
