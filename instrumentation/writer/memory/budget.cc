#include "writer/memory/budget.h"

#include "common/units.h"

namespace vmpulse::segment {

std::optional<size_t> ParseBudget(const char* text, size_t by_default) {
  if (text == nullptr || *text == '\0') return by_default;
  const std::optional<uint64_t> bytes = ParseSize(text);
  if (!bytes) return std::nullopt;
  return ClampBudget(*bytes);
}

}  // namespace vmpulse::segment
