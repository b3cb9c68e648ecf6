// What a table's cells mean, and its record.
#ifndef VMPULSE_WRITER_TABLE_SPEC_H_
#define VMPULSE_WRITER_TABLE_SPEC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "writer/family.h"

namespace vmpulse::segment {

// The values of one label. Those that are not given are named by their positions.
struct Axis {
  const char* const* values;
  size_t count;
  bool is_capped = false;  // the last position stands for all later ones too
};

// How the cells from `first_cell` on are series of a family. The last axis varies fastest, and the
// series repeat until the table ends.
struct View {
  const Family* family;
  size_t first_cell;
  std::span<const Axis> axes;  // one per label
};

// Two numbers that the declarer wants back from the table.
using Shape = std::array<uint32_t, 2>;

struct TableSpec {
  size_t cell_count;
  std::span<const View> views;
  Shape shape{};
};

// How many combinations the axes have. Any number that is too large for a table may stand for
// another such.
size_t Combinations(std::span<const Axis> axes);

// None if the table is empty or too large, or a value is not allowed.
std::optional<size_t> TableRecordSize(const TableSpec& spec);

// `record` has `size` zeroed bytes, as TableRecordSize gave it.
void WriteTableRecord(const TableSpec& spec, char* record, size_t size);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_TABLE_SPEC_H_
