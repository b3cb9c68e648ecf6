// Reading durations and sizes as people type them, in a flag, an option or a file.
#ifndef VMPULSE_COMMON_UNITS_H_
#define VMPULSE_COMMON_UNITS_H_

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/text.h"

namespace vmpulse {

struct Unit {
  std::string_view name;
  uint32_t factor;
};

inline constexpr std::string_view kExpectedDuration =
    "expected a duration of up to 365d with its unit, such as 500ms, 90s, 5m or 1h30m";

// Reads a duration of up to a year, such as "90s", "1.5s" or "1h30m".
inline std::optional<std::chrono::milliseconds> ParseDuration(std::string_view text) {
  using std::chrono::milliseconds;
  constexpr auto kUnits = std::to_array<Unit>(
      {{"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}});
  const auto take = [&text](std::string_view characters) {
    const std::string_view rest = Trim(text);
    const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
    text = rest.substr(taken.size());
    return taken;
  };
  milliseconds total{};
  if (text == "0") return total;
  while (!text.empty()) {
    const auto count = ParseNumber<double>(take("0123456789."));
    const auto* const unit = std::ranges::find(kUnits, take("dhms"), &Unit::name);
    if (!count || unit == kUnits.end()) return std::nullopt;
    const auto amount = *count * milliseconds(unit->factor);
    if (total + amount > std::chrono::days(365)) return std::nullopt;
    total += round<milliseconds>(amount);
  }
  return total;
}

// Reads a number of bytes such as "65536", "512k" or "32 MiB". Every unit is a power of 1024, and a
// size that is too large for the result gives the largest result.
inline std::optional<uint64_t> ParseSize(std::string_view text) {
  constexpr uint32_t kKi = 1 << 10;
  constexpr uint32_t kMi = 1 << 20;
  constexpr auto kUnits = std::to_array<Unit>({{"", 1},
                                               {"k", kKi},
                                               {"kb", kKi},
                                               {"ki", kKi},
                                               {"kib", kKi},
                                               {"m", kMi},
                                               {"mb", kMi},
                                               {"mi", kMi},
                                               {"mib", kMi}});
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  if (digits == 0) return std::nullopt;
  const uint64_t number =
      ParseNumber<uint64_t>({text.begin(), text.begin() + digits}).value_or(UINT64_MAX);
  text.remove_prefix(digits);
  for (const Unit& unit : kUnits) {
    if (!EqualsIgnoringCase(Trim(text), unit.name)) continue;
    return number > UINT64_MAX / unit.factor ? UINT64_MAX : number * unit.factor;
  }
  return std::nullopt;
}

}  // namespace vmpulse

#endif  // VMPULSE_COMMON_UNITS_H_
