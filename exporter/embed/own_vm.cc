#include "embed/own_vm.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "config/settings.h"
#include "formats/process_metrics.h"
#include "formats/read_error.h"
#include "formats/segment/format.h"

namespace vmpulse::embed {
namespace {

// vmpulse_init rewrites the header, possibly during a read. A reader takes that for another segment
// and throws, so this tries again with a new reader.
void Refresh(const void* segment, std::optional<SegmentReader>& reader) {
  for (int tries_left = 2;; --tries_left) {
    try {
      FileView memory({static_cast<const char*>(segment), segment::kMaxFileBytes});
      if (!reader) reader.emplace();
      reader->Read(memory);
      return;
    } catch (...) {
      reader.reset();
      if (tries_left == 0) throw;
    }
  }
}

}  // namespace

void OwnVm::Add(const void* segment) {
  const std::scoped_lock lock(mutex_);
  readers_.try_emplace(segment);
}

void OwnVm::WithSnapshot(const std::function<void(const Snapshot&)>& use) {
  const std::scoped_lock lock(mutex_);
  Vm vm{.liveness = Liveness::kAlive, .start_time = std::numeric_limits<double>::max()};
  for (auto& [segment, reader] : readers_) {
    Refresh(segment, reader);
    vm.parts.push_back({SegmentFormat().source(), &reader->metrics()});
    vm.start_time = std::min(vm.start_time, reader->identity().start_time);
  }

  const Identity& namer = std::ranges::max_element(readers_, {}, [](const auto& entry) {
                            return NamePreference(entry.second->identity());
                          })->second->identity();
  vm.name = VmNameOf(namer);
  vm.pid = std::to_string(namer.pid);

  if (!groups_) groups_.emplace();
  const auto stat = Process::Self().ReadStat();
  const MetricSet usage =
      stat ? ReadProcessMetrics(Process::Self(), *stat, groups_->Read()).Finish() : MetricSet();
  vm.parts.push_back({&kProcSource, &usage});

  use(Snapshot({std::move(vm)}, {.series_limit = config::kDefaultSeriesLimit}));
}

}  // namespace vmpulse::embed
