// Which VMs are served, and under what labels.
#ifndef VMPULSE_MODEL_ROSTER_H_
#define VMPULSE_MODEL_ROSTER_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "model/vm.h"

namespace vmpulse {

enum class Standing {
  kServed,
  kExcluded,  // by the configuration
  kReplaced,  // by a successor with the same labels
  kWithheld,  // an earlier VM that still runs has the same labels
};

enum class Drop { kLimit, kConflict, kInvalid };
inline constexpr std::array<std::string_view, 3> kDropNames = {"limit", "conflict", "invalid"};

struct RosterEntry {
  Vm vm;               // under its final name
  std::string labels;  // vm, pid and container_id, as AppendLabel writes them
  Standing standing = Standing::kServed;
  std::optional<bool> predecessor_clean_exit;  // of all that it replaced

  // Filled in by Snapshot.
  size_t series = 0;
  std::array<size_t, kDropNames.size()> dropped{};
  std::string conflicting_family;  // one example
};

// Whether `a` wins a dispute with `b` over labels or over a family's type.
bool Precedes(const Vm& a, const Vm& b);

// Sorted by labels.
std::vector<RosterEntry> MakeRoster(std::vector<Vm> vms, const config::VmSettings& settings);

// "name (pid 7)", with the container if there is one.
std::string Describe(const Vm& vm);

// In a word or two, for people: "up", "no clean exit", "withheld".
std::string_view StateOf(const RosterEntry& entry);

// What a person should know about why numbers of this VM are missing, with the remedies.
std::vector<std::string> Warnings(const RosterEntry& entry);

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_ROSTER_H_
