// The most bytes that a segment may take: the setting VMPULSE_MAX_BYTES.
#ifndef VMPULSE_WRITER_MEMORY_BUDGET_H_
#define VMPULSE_WRITER_MEMORY_BUDGET_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "format/layout.h"

namespace vmpulse::segment {

// A tmpfs is charged to the VM's memory cgroup, so the default is modest.
inline constexpr size_t kDefaultBudget = size_t{16} << 20;
inline constexpr size_t kBudgetStep = size_t{64} << 10;  // the largest common page size

constexpr size_t ClampBudget(uint64_t bytes) {
  return std::clamp<uint64_t>(bytes, kBudgetStep, kMaxFileBytes) / kBudgetStep * kBudgetStep;
}

// Reads a size such as "65536", "512K" or "32MiB", and clamps it. Text that is null or empty gives
// the default, and text that is not a size gives nothing.
std::optional<size_t> ParseBudget(const char* text, size_t by_default = kDefaultBudget);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_MEMORY_BUDGET_H_
