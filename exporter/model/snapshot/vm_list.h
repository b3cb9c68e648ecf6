// Decides which VMs are served, and under what labels.
#ifndef VMPULSE_MODEL_SNAPSHOT_VM_LIST_H_
#define VMPULSE_MODEL_SNAPSHOT_VM_LIST_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/labels.h"
#include "model/snapshot/filter.h"
#include "model/vm.h"

namespace vmpulse {

enum class ServingState {
  kServed,
  kExcluded,  // by the configuration
  kReplaced,  // it is dead, and another VM has the same labels
  kWithheld,  // it may be alive, but an earlier VM that still runs has the same labels
};

// Why series were left out of a scrape.
enum class DropReason { kLimit, kConflict, kInvalid };
inline constexpr std::array<std::string_view, 3> kDropReasonNames = {"limit", "conflict",
                                                                     "invalid"};

struct ListedVm {
  // Its labels vm, pid and container_id.
  [[nodiscard]] LabelsView labels() const { return label_store.At(label_position); }

  Vm vm;  // with its name after renaming
  LabelStore label_store;
  LabelStore::Position label_position{};
  ServingState state = ServingState::kServed;
  std::optional<bool>
      predecessor_clean_exit;  // whether all the VMs that it replaced exited cleanly

  // Snapshot fills these in.
  size_t series = 0;
  std::array<size_t, kDropReasonNames.size()> dropped{};
  std::string conflicting_family;  // one of the families that lost series to a conflict
  size_t out_of_range_series = 0;
  std::vector<std::string> out_of_range_families;
  std::array<size_t, kDropReasonNames.size()> dropped_readings{};  // a part of `dropped`
  std::string conflicting_reading;  // one of the readings whose name another family has
};

// Whether `a` is preferred to `b` when they have the same labels, or disagree on a family's type.
bool Precedes(const Vm& a, const Vm& b);

// Returns every VM, served or not, sorted by labels.
std::vector<ListedVm> ListVms(std::vector<Vm> vms, const SnapshotFilter& filter);

// Returns "name (pid 7)", with the container if there is one.
std::string Describe(const Vm& vm);

// Returns the VM's state in a word or two, for people: "up", "no clean exit" or "withheld".
std::string_view StateOf(const ListedVm& entry);

// Tells a person why some of this VM's numbers are missing, and what to do about it.
std::vector<std::string> Warnings(const ListedVm& entry);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_SNAPSHOT_VM_LIST_H_
