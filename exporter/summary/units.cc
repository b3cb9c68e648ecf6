#include "summary/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace vmpulse::summary {
namespace {

std::string ThreeDigits(double value) {
  const double size = std::abs(value);
  if (size >= 1e6 || !std::isfinite(value)) return fmt::format("{:.3g}", value);
  if (size > 0 && size < 0.005) return value > 0 ? "<0.01" : ">-0.01";
  std::string text = fmt::format("{:.{}f}", value, size >= 99.95 ? 0 : (size >= 0.995 ? 1 : 2));
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string Scaled(double value, double step, std::span<const char* const> suffixes) {
  size_t scale = 0;
  for (; std::abs(value) >= 999.5 && scale + 1 < suffixes.size(); ++scale) value /= step;
  return ThreeDigits(value) + suffixes[scale];
}

}  // namespace

Unit TotalUnit(Unit rate) {
  if (rate == Unit::kPerSecond) return Unit::kCount;
  return rate == Unit::kBytesPerSecond ? Unit::kBytes : Unit::kSeconds;
}

std::string Spell(double value, Unit unit) {
  switch (unit) {
    case Unit::kCount:
      return Scaled(value, 1000, std::array{"", "k", "M", "G", "T", "P", "E"});
    case Unit::kBytes:
      return Scaled(value, 1024, std::array{" B", " KiB", " MiB", " GiB", " TiB", " PiB"});
    case Unit::kSeconds:
      if (value >= 1000) return SpellDuration(value);
      return value > 0 && value < 1 ? ThreeDigits(value * 1000) + " ms" : ThreeDigits(value) + " s";
    case Unit::kPerSecond:
    case Unit::kBytesPerSecond:
      return Spell(value, TotalUnit(unit)) + "/s";
    case Unit::kThreads: {
      const std::string number = Spell(value, Unit::kCount);
      return number + (number == "1" ? " thread" : " threads");
    }
    default:
      return ThreeDigits(100 * value) + "%";
  }
}

std::string SpellDuration(double seconds) {
  const auto whole = static_cast<int64_t>(std::clamp(seconds, 0.0, 1e15));
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m {}s", whole / 60, whole % 60);
  if (whole < 86400) return fmt::format("{}h {}m", whole / 3600, whole / 60 % 60);
  return fmt::format("{}d {}h", whole / 86400, whole / 3600 % 24);
}

}  // namespace vmpulse::summary
