#ifndef VMPULSE_MODEL_SNAPSHOT_READING_SLICE_H_
#define VMPULSE_MODEL_SNAPSHOT_READING_SLICE_H_

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "model/readings.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse {

// The readings that one VM has in one family. It borrows everything.
struct ReadingSlice {
  template <typename Visit>
  void ForEachSeries(Visit visit) const {
    readings().ForEachSeries(*family, count, visit);
  }

  // No output has a series for which this is true.
  [[nodiscard]] bool IsOutOfRange(double value) const {
    return family->kind == ReadingKind::kCounter && value < 0;
  }

  [[nodiscard]] const Readings& readings() const { return *entry->vm.readings; }

  const ReadingFamily* family;
  ListedVm* entry;
  size_t count;  // the series after this many are left out
};

// The readings of all VMs that have one name.
struct ReadingGroup {
  ReadingKind kind;  // as it is served, which may be less exact than a slice's own
  std::vector<ReadingSlice> slices;
};
using ReadingGroups = std::map<std::string_view, ReadingGroup>;

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_READING_SLICE_H_
