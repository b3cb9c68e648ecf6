// The numbers in a series' cells. One that is absent, or cannot be right, is empty.
#ifndef VMPULSE_EXPOSITION_VALUES_H_
#define VMPULSE_EXPOSITION_VALUES_H_

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "model/slice.h"

namespace vmpulse {

inline std::optional<double> Amount(uint64_t cell) {
  const auto amount = std::bit_cast<double>(cell);
  return amount >= 0 && amount <= DBL_MAX ? std::optional(amount) : std::nullopt;
}

// Of a fractional counter, a gauge, a maximum or an info.
inline std::optional<double> RealValue(Type type, uint64_t cell) {
  if (type == Type::kFractionalCounter) return Amount(cell);
  const double level = segment::DecodeLevel(cell);
  if (cell == segment::kAbsent || std::isnan(level)) return std::nullopt;
  return type == Type::kInfo ? 1 : level;
}

inline std::optional<uint64_t> Total(std::span<const uint64_t> counts) {
  uint64_t total = 0;
  for (const uint64_t count : counts) {
    if (__builtin_add_overflow(total, count, &total)) return std::nullopt;
  }
  return total;
}

template <typename Write>
void ForEachSeries(const Slice& slice, Write write) {
  for (const Series& series : slice.family->series()) {
    if (series.ordinal < slice.ordinal_limit) {
      write(slice.family->LabelsOf(series), slice.cells + series.first_cell);
    }
  }
}

}  // namespace vmpulse

#endif  // VMPULSE_EXPOSITION_VALUES_H_
