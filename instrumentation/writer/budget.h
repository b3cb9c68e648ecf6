// The most bytes that a segment may take: the setting VMPULSE_MAX_BYTES.
#ifndef VMPULSE_WRITER_BUDGET_H_
#define VMPULSE_WRITER_BUDGET_H_

#include <strings.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <utility>

#include "format/layout.h"

namespace vmpulse::segment {

// A tmpfs is charged to the VM's memory cgroup, so the default is modest.
inline constexpr size_t kDefaultBudget = size_t{16} << 20;
inline constexpr size_t kBudgetStep = size_t{64} << 10;  // the largest common page size

constexpr size_t PossibleBudget(uint64_t bytes) {
  return std::clamp<uint64_t>(bytes, kBudgetStep, kMaxFileBytes) / kBudgetStep * kBudgetStep;
}

// Reads "65536", "512K" or "32MiB", and brings it into the possible range. Null means the default.
inline std::optional<size_t> ParseBudget(const char* text, size_t by_default = kDefaultBudget) {
  if (text == nullptr || *text == '\0') return by_default;
  if (*text < '0' || *text > '9') return std::nullopt;
  char* unit = nullptr;
  const size_t number = std::min<size_t>(strtoul(text, &unit, 10), kMaxFileBytes);
  while (*unit == ' ') ++unit;
  constexpr std::array<std::pair<const char*, int>, 9> kShifts = {{{"", 0},
                                                                   {"K", 10},
                                                                   {"KB", 10},
                                                                   {"Ki", 10},
                                                                   {"KiB", 10},
                                                                   {"M", 20},
                                                                   {"MB", 20},
                                                                   {"Mi", 20},
                                                                   {"MiB", 20}}};
  for (const auto& [name, shift] : kShifts) {
    if (strcasecmp(unit, name) == 0) return PossibleBudget(uint64_t{number} << shift);
  }
  return std::nullopt;
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_BUDGET_H_
