#include "writer/tables/table_spec.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "writer/memory/arena.h"

namespace vmpulse::segment {
namespace {

using Digits = std::array<char, 24>;

std::string_view ValueAt(const Axis& axis, size_t position, Digits& digits) {
  if (const char* value = axis.values != nullptr ? axis.values[position] : nullptr) {
    return {value, strnlen(value, kMaxValueBytes + 1)};
  }
  const char* more = axis.is_capped && position + 1 == axis.count ? "+" : "";
  const int length = snprintf(digits.data(), digits.size(), "%zu%s", position, more);
  return {digits.data(), static_cast<size_t>(length)};
}

template <typename T>
char* Put(char* place, const T& value) {
  memcpy(place, &value, sizeof value);
  return place + sizeof value;
}

}  // namespace

size_t Combinations(std::span<const Axis> axes) {
  constexpr uint64_t kTooMany = kMaxTableCells + 1;
  uint64_t product = 1;
  for (const Axis& axis : axes) {
    product = std::min(product * std::min<uint64_t>(axis.count, kTooMany), kTooMany);
  }
  return static_cast<size_t>(product);
}

std::optional<size_t> TableRecordSize(const TableSpec& spec) {
  if (spec.cell_count == 0 || spec.cell_count > kMaxTableCells) return std::nullopt;
  size_t bytes = sizeof(TableRecord);
  for (const View& view : spec.views) {
    bytes += sizeof(ViewHeader);
    for (const Axis& axis : view.axes) {
      bytes += sizeof(ValueCount);
      for (size_t position = 0; position < axis.count; ++position) {
        Digits digits;
        const std::string_view value = ValueAt(axis, position, digits);
        if (value.size() > kMaxValueBytes || value == VMPULSE_OVERFLOW) return std::nullopt;
        bytes += StringSize(value);
      }
    }
  }
  return RecordSize(bytes);
}

void WriteTableRecord(const TableSpec& spec, char* record, size_t size) {
  char* place = Put(record, TableRecord{{static_cast<uint32_t>(size), RecordKind::kTable},
                                        static_cast<uint32_t>(spec.cell_count),
                                        static_cast<uint32_t>(spec.views.size())});
  for (const View& view : spec.views) {
    place = Put(place, ViewHeader{view.family->number(), static_cast<uint32_t>(view.first_cell),
                                  static_cast<uint32_t>(view.axes.size())});
    for (const Axis& axis : view.axes) {
      place = Put(place, static_cast<ValueCount>(axis.count));
      for (size_t position = 0; position < axis.count; ++position) {
        Digits digits;
        place = PutString(place, ValueAt(axis, position, digits));
      }
    }
  }
}

}  // namespace vmpulse::segment
