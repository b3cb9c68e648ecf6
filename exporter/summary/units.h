// The units of a summary, and how its numbers are written for people.
#ifndef VMPULSE_SUMMARY_UNITS_H_
#define VMPULSE_SUMMARY_UNITS_H_

#include <array>
#include <string>
#include <string_view>

namespace vmpulse::summary {

enum class Unit {
  kCount,
  kBytes,
  kSeconds,
  kPerSecond,
  kBytesPerSecond,
  kCores,
  kThreads,
  kRatio,
};
inline constexpr std::array<std::string_view, 8> kUnitNames = {
    "count", "bytes", "seconds", "per_second", "bytes_per_second", "cores", "threads", "ratio"};

// Returns the unit of the total that a rate comes from.
Unit TotalUnit(Unit rate);

// Gives at most three significant digits, as in "1.5 GiB", "12.3k/s" or "40%".
std::string Spell(double value, Unit unit);

// Gives the two largest units, as in "2h 13m".
std::string SpellDuration(double seconds);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_UNITS_H_
