// The value of a series. Values are kept in 8-byte cells, as in a segment, and this is the one
// place in the exporter that turns cells into values and back.
#ifndef VMPULSE_MODEL_VALUE_H_
#define VMPULSE_MODEL_VALUE_H_

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "format/layout.h"

namespace vmpulse {

using segment::Type;

// A gauge, a maximum or an info that has not been set.
struct Absent {};

// A sum that has overflowed, or what only a damaged file can hold, such as a negative sum.
struct OutOfRange {};

// The value of a histogram or a summary.
struct Distribution {
  double sum;
  uint64_t count;                     // always the total of the buckets
  std::span<const uint64_t> buckets;  // not cumulative; a summary has one
};

// An integer counter is a uint64_t, so that it stays exact above 2^53. A fractional counter, a
// gauge, a maximum and an info are a double, which is never NaN.
using Value = std::variant<Absent, OutOfRange, uint64_t, double, Distribution>;

// A Distribution borrows the cells.
inline Value DecodeValue(Type type, std::span<const uint64_t> cells) {
  if (type == Type::kCounter) return cells.front();
  if (segment::IsLevel(type)) {
    const double level = segment::DecodeLevel(cells.front());
    if (cells.front() == segment::kAbsent || std::isnan(level)) return Absent();
    return type == Type::kInfo ? 1.0 : level;
  }

  const auto amount = std::bit_cast<double>(cells.front());
  if (!(amount >= 0 && amount <= DBL_MAX)) return OutOfRange();
  if (type == Type::kFractionalCounter) return amount;

  Distribution distribution{amount, 0, cells.subspan(1)};
  for (const uint64_t count : distribution.buckets) {
    if (__builtin_add_overflow(distribution.count, count, &distribution.count)) return OutOfRange();
  }
  return distribution;
}

// A value of any type in one shape, for code that adds values up or stores them. A histogram or a
// summary has its sum in `real` and its buckets in `counts`. An integer counter has one count, and
// every other type has only `real`.
struct Numbers {
  double real = 0;
  std::span<const uint64_t> counts;
};

// Requires HasNumbers. The counts are borrowed from the value.
inline Numbers NumbersOf(const Value& value) {
  if (const auto* count = std::get_if<uint64_t>(&value)) return {0, {count, 1}};
  if (const auto* real = std::get_if<double>(&value)) return {*real, {}};
  const auto& distribution = std::get<Distribution>(value);
  return {distribution.sum, distribution.buckets};
}

inline bool HasNumbers(const Value& value) {
  return !std::holds_alternative<Absent>(value) && !std::holds_alternative<OutOfRange>(value);
}

// Appends the cells of one series.
inline void EncodeValue(Type type, Numbers numbers, std::vector<uint64_t>& cells) {
  if (segment::IsLevel(type)) cells.push_back(segment::EncodeLevel(numbers.real));
  if (segment::FirstCellIsReal(type)) cells.push_back(std::bit_cast<uint64_t>(numbers.real));
  cells.insert(cells.end(), numbers.counts.begin(), numbers.counts.end());
}

}  // namespace vmpulse

#endif  // VMPULSE_MODEL_VALUE_H_
