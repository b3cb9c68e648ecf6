// Everything that one scrape serves, arranged by family.
#ifndef VMPULSE_MODEL_SNAPSHOT_SNAPSHOT_H_
#define VMPULSE_MODEL_SNAPSHOT_SNAPSHOT_H_

#include <deque>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/snapshot/filter.h"
#include "model/snapshot/merge.h"
#include "model/snapshot/name_claims.h"
#include "model/snapshot/reading_slice.h"
#include "model/snapshot/slice.h"
#include "model/snapshot/vm_list.h"

namespace vmpulse {

// No two of its series have the same name and labels, and no two families share a name. It borrows
// the VMs' metrics.
class Snapshot {
 public:
  using Families = std::map<std::string_view, std::vector<Slice>>;

  Snapshot(std::vector<Vm> vms, SnapshotFilter filter);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  // Adds the exporter's own families, which get no VM's labels.
  void AddExporterMetrics(MetricSet metrics);

  [[nodiscard]] const std::vector<ListedVm>& vms() const { return vms_; }
  [[nodiscard]] const Families& families() const { return families_; }
  // A group that has the name of one of families() is a part of that family, and has its type.
  [[nodiscard]] const ReadingGroups& readings() const { return readings_; }
  [[nodiscard]] const Labels& constant_labels() const { return filter_.constant_labels; }

 private:
  enum class Decision { kServe, kExclude, kConflict };

  Decision Decide(const MetricFamily& family);
  void Contribute(const Contribution& offer, ListedVm& entry,
                  std::vector<Contribution>& contributions);
  std::vector<Contribution> Contributions(ListedVm& entry);
  std::vector<Slice> SlicesOf(ListedVm& entry);
  void AddOwned(MetricSet metrics, LabelsView vm_labels);

  SnapshotFilter filter_;
  std::vector<ListedVm> vms_;
  Families families_;
  ReadingGroups readings_;
  std::deque<MetricSet> owned_;  // rebuilt families, each VM's status, and the exporter's own
  NameClaims claims_;
  std::map<Type, std::unordered_map<std::string_view, Decision>> decisions_;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_SNAPSHOT_H_
