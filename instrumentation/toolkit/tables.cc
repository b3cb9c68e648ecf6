// The tables of <vmpulse/tables.h>: their layouts, their cursors and their slow paths.
#include <vmpulse/tables.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>

#include "format/catalog.h"
#include "toolkit/declare_table.h"
#include "toolkit/declared.h"
#include "writer/writer.h"

namespace {

namespace catalog = vmpulse::catalog;

using catalog::Declared;
using vmpulse::segment::Axis;
using vmpulse::segment::kMaxLabels;
using vmpulse::segment::Table;
using vmpulse::segment::Unwrap;
using vmpulse::segment::View;
using vmpulse::segment::Writer;
using vmpulse::toolkit::DeclareTable;

static_assert(VMPULSE_MAX_TABLE_CELLS == vmpulse::segment::kMaxTableCells);

constexpr unsigned kMaxLocalCap = 255;

// All public table types are a Table. They differ only so that the compiler catches a mix-up.
template <typename Handle>
Handle* Wrap(const Table* table) {
  return reinterpret_cast<Handle*>(const_cast<Table*>(table));
}

const Table* TableOf(const void* handle) { return static_cast<const Table*>(handle); }

// Turns a count that is too large into 0, so that the declaration is refused.
uint32_t OpcodeCount(size_t count) {
  return count <= VMPULSE_MAX_OPCODES ? static_cast<uint32_t>(count) : 0;
}

}  // namespace

vmpulse_opcodes* vmpulse_opcode_table(const char* const* mnemonics, size_t count) {
  const uint32_t width = OpcodeCount(count);
  const std::array axes{Axis{mnemonics, width}};
  return Wrap<vmpulse_opcodes>(
      DeclareTable(Declared<catalog::vmpulse_opcode_executions_total>(), axes, {width, 0}));
}

// An opcode's executions are the sum of its column, so they need no add of their own.
vmpulse_opcodes* vmpulse_opcode_pair_table(const char* const* mnemonics, size_t count) {
  const uint32_t width = OpcodeCount(count);
  const std::array axes{Axis{mnemonics, width}, Axis{mnemonics, width}};
  const std::array views{
      View{Unwrap(Declared<catalog::vmpulse_opcode_executions_total>()), 0, {axes.data(), 1}},
      View{Unwrap(Declared<catalog::vmpulse_opcode_pairs_total>()), width, axes}};
  const Table* table =
      Writer::Instance().Declare({size_t{width} * (width + 1), views, {width, width}});
  if (table == nullptr && errno != EINVAL) return vmpulse_opcode_table(mnemonics, count);
  return Wrap<vmpulse_opcodes>(table);
}

// An opcode table's parameters are the number of opcodes, and the number of cells from one row to
// the next.
vmpulse_opcode_cursor vmpulse_opcode_cursor_get_v1(vmpulse_opcodes* table) {
  uint64_t* ignored = Writer::Instance().IgnoredAmountsCell();
  if (table == nullptr || ignored == nullptr) return {};
  const auto [count, stride] = TableOf(table)->parameters;
  const uint64_t* own = Writer::Instance().LeaseCopy(*TableOf(table));
  const auto cells = reinterpret_cast<uintptr_t>(own != nullptr ? own : TableOf(table)->shared);
  const size_t row_bytes = stride * sizeof(uint64_t);
  return {cells, cells + row_bytes, row_bytes, own != nullptr ? count : 0, count, ignored};
}

vmpulse_table* vmpulse_counter_table(const char* name, const char* help,
                                     const vmpulse_label* labels, size_t label_count) {
  // Null labels and too large a count are passed on, so that the declaration refuses and counts
  // them.
  std::array<const char*, kMaxLabels> names{};
  std::array<Axis, kMaxLabels> axes{};
  const size_t count = labels == nullptr ? 0 : std::min(label_count, kMaxLabels);
  for (size_t i = 0; i < count; ++i) {
    names[i] = labels[i].name;
    axes[i] = {labels[i].values, labels[i].value_count};
  }
  vmpulse_family* family = vmpulse_counter_family(name, help, names.data(), label_count);
  return family == nullptr ? nullptr
                           : Wrap<vmpulse_table>(DeclareTable(family, {axes.data(), count}));
}

vmpulse_table_cursor vmpulse_table_cursor_get(vmpulse_table* table) {
  if (table == nullptr) return {};
  uint64_t* own = Writer::Instance().LeaseCopy(*TableOf(table));
  return {own, own != nullptr ? TableOf(table)->cell_count : 0, table};
}

void vmpulse_table_add_slow_v1(vmpulse_table* table, size_t index, uint64_t amount) {
  Writer::Instance().AddShared(*TableOf(table), index, amount);
}

vmpulse_locals* vmpulse_local_table(unsigned depth_cap, unsigned slot_cap) {
  const auto capped = [](unsigned cap) {
    return Axis{nullptr, cap <= kMaxLocalCap ? cap + 1 : 0, true};
  };
  const std::array axes{Axis{catalog::local_op.values, catalog::local_op.value_count},
                        capped(depth_cap), capped(slot_cap)};
  return Wrap<vmpulse_locals>(DeclareTable(
      Declared<catalog::vmpulse_local_variable_accesses_total>(), axes, {depth_cap, slot_cap}));
}

vmpulse_local_cursor vmpulse_local_cursor_get(vmpulse_locals* table) {
  if (table == nullptr) return {};
  const auto [depth_cap, slot_cap] = TableOf(table)->parameters;
  return {vmpulse_table_cursor_get(Wrap<vmpulse_table>(TableOf(table))), depth_cap, slot_cap};
}
