// What a table's cells mean, and its record.
#ifndef VMPULSE_WRITER_TABLES_TABLE_SPEC_H_
#define VMPULSE_WRITER_TABLES_TABLE_SPEC_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "writer/families/family.h"

namespace vmpulse::segment {

// The values of one label. Those that are not given are named by their positions.
struct Axis {
  const char* const* values;
  size_t count;
  bool is_capped = false;  // the last position stands for all later ones too
};

// Maps the table's cells, from `first_cell` on, to the series of one family. The last axis varies
// fastest. If there are more cells than series, the series repeat, and each is the sum of its
// cells.
struct View {
  const Family* family;
  size_t first_cell;
  std::span<const Axis> axes;  // one per label
};

// Numbers that the toolkit stores with a table, and reads back when it makes a cursor.
using TableParameters = std::array<uint32_t, 3>;

struct TableSpec {
  size_t cell_count;
  std::span<const View> views;
  TableParameters parameters{};
};

// Returns how many combinations the axes have, or kMaxTableCells + 1 if that is fewer.
size_t Combinations(std::span<const Axis> axes);

// Returns nothing if the table is empty or too large, or if a label value is not allowed.
std::optional<size_t> TableRecordSize(const TableSpec& spec);

// `record` has `size` zeroed bytes, as TableRecordSize gave it.
void WriteTableRecord(const TableSpec& spec, char* record, size_t size);

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_TABLES_TABLE_SPEC_H_
