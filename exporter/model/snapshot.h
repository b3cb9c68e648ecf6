// Everything that one scrape serves, arranged by family.
#ifndef VMPULSE_MODEL_SNAPSHOT_H_
#define VMPULSE_MODEL_SNAPSHOT_H_

#include <deque>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "config/settings.h"
#include "model/merge.h"
#include "model/name_claims.h"
#include "model/roster.h"
#include "model/slice.h"

namespace vmpulse {

// No two of its series have the same name and labels, and no two families share a name. It borrows
// the settings and the VMs' metrics.
class Snapshot {
 public:
  using Families = std::map<std::string_view, std::vector<Slice>>;

  Snapshot(std::vector<Vm> vms, const config::Settings& settings);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

  // Adds families that describe no VM.
  void AddExporterMetrics(MetricSet metrics);

  [[nodiscard]] const std::vector<RosterEntry>& roster() const { return roster_; }
  [[nodiscard]] const Families& families() const { return families_; }
  [[nodiscard]] const config::Labels& constant_labels() const { return settings_.labels; }

 private:
  enum class Verdict { kServe, kExclude, kConflict };

  Verdict Judge(const MetricFamily& family);
  std::vector<Contribution> Contributions(RosterEntry& entry);
  std::vector<Slice> SlicesOf(RosterEntry& entry);
  void AddOwned(MetricSet metrics, std::string_view vm_labels);

  const config::Settings& settings_;
  std::vector<RosterEntry> roster_;
  Families families_;
  std::deque<MetricSet> owned_;
  NameClaims claims_;
  std::map<Type, std::unordered_map<std::string_view, Verdict>> verdicts_;
};

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_H_
