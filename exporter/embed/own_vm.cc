#include "embed/own_vm.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "sources/problem.h"
#include "sources/process_usage.h"

namespace vmpulse::embed {
namespace {

// vmpulse_init rewrites the header, which to a reader is another segment. It may do so mid-read.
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
    vm.parts.push_back({Source::kSegment, &reader->metrics()});
    vm.start_time = std::min(vm.start_time, reader->identity().start_time);
  }

  // As in the exporter, the earliest of the best names.
  const Identity& namer = std::ranges::max_element(readers_, {}, [](const auto& entry) {
                            const Identity& identity = entry.second->identity();
                            return std::tuple(identity.name_source, -identity.start_time);
                          })->second->identity();
  vm.name = namer.name.empty() ? "unnamed" : namer.name;
  vm.pid = std::to_string(namer.pid);

  const auto stat = Process::Self().ReadStat();
  const MetricSet usage = stat ? ReadProcessMetrics(Process::Self(), *stat) : MetricSet();
  vm.parts.push_back({Source::kProcess, &usage});

  const config::Settings defaults;
  use(Snapshot({std::move(vm)}, defaults));
}

}  // namespace vmpulse::embed
