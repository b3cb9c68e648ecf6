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
  return watch_.Summarise(kRowsOfTopic, readings_ < 2);
}

}  // namespace vmpulse::report
