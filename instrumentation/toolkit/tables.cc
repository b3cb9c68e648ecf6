// The tables of <vmpulse/tables.h>: their layouts, their cursors and their slow paths.
#include <sys/mman.h>
#include <vmpulse/tables.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <new>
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
using vmpulse::segment::kNoOpcodes;
using vmpulse::segment::Refusal;
using vmpulse::segment::Shard;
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

[[gnu::noinline, gnu::cold]] const Shard* LeaseCopy(const Table& table) {
  return Writer::Instance().LeaseCopy(table);
}

const Shard* OwnCopy(const Table& table) {
  const Shard* held = Writer::HeldCopy(table);
  return held != nullptr ? held : LeaseCopy(table);
}

vmpulse_table_cursor CursorOf(const Table& table) {
  const Shard* own = OwnCopy(table);
  if (own == nullptr) return {nullptr, 0, Wrap<vmpulse_table>(&table)};
  return {own->cells, table.cell_count, Wrap<vmpulse_table>(&table)};
}

// Returns null if there is no memory. It does not call malloc, because an allocator may be what
// counts. An opcode table's parameters are the number of opcodes, the number of cells from one row
// to the next, and the number of cells in the rows for jumps.
const vmpulse_opcode_rows_v2* RowsOf(const Table& table, const Shard& copy) {
  const vmpulse_opcode_rows_v2* known = copy.rows.load();
  if (known != nullptr) return known;
  const auto [count, stride, jump_cells] = table.parameters;
  const size_t size = sizeof(vmpulse_opcode_rows_v2) + count * sizeof(uint64_t*);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  auto* made = new (memory) vmpulse_opcode_rows_v2{
      Wrap<vmpulse_opcodes>(&table), copy.cells,
      copy.is_shared ? 0 : count,    count,
      jump_cells * sizeof(uint64_t), Writer::Instance().IgnoredAmountsCell()};
  auto* addresses = reinterpret_cast<uint64_t**>(made + 1);
  for (size_t i = 0; i < count; ++i) addresses[i] = copy.cells + jump_cells + (i + 1) * stride;
  if (copy.rows.compare_exchange_strong(known, made)) return made;
  munmap(memory, size);
  return known;
}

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

// A view repeats to the end of its table. So that of all pairs adds up the rows for jumps and the
// rows after them, and that of adjacent pairs has only the latter.
vmpulse_opcodes* vmpulse_opcode_jump_table(const char* const* mnemonics, size_t count) {
  const uint32_t width = OpcodeCount(count);
  const uint32_t pairs = width * width;
  if (width + 2 * pairs > VMPULSE_MAX_TABLE_CELLS)
    return vmpulse_opcode_pair_table(mnemonics, count);
  const std::array axes{Axis{mnemonics, width}, Axis{mnemonics, width}};
  const std::array views{
      View{Unwrap(Declared<catalog::vmpulse_opcode_executions_total>()), 0, {axes.data(), 1}},
      View{Unwrap(Declared<catalog::vmpulse_opcode_pairs_total>()), width, axes},
      View{Unwrap(Declared<catalog::vmpulse_opcode_adjacent_pairs_total>()), width + pairs, axes}};
  const Table* table =
      Writer::Instance().Declare({width + 2 * pairs, views, {width, width, pairs}});
  if (table == nullptr && errno != EINVAL) return vmpulse_opcode_pair_table(mnemonics, count);
  return Wrap<vmpulse_opcodes>(table);
}

// A thread that has no copy of its own keeps coming here, because there may be room for one later.
const vmpulse_opcode_rows_v2* vmpulse_opcode_rows_slow_v2(vmpulse_opcodes* table) {
  if (table == nullptr) return &kNoOpcodes;
  const Shard* own = OwnCopy(*TableOf(table));
  const vmpulse_opcode_rows_v2* rows = own != nullptr ? RowsOf(*TableOf(table), *own) : nullptr;
  if (rows != nullptr && !Writer::IsForking()) vmpulse_thread_opcodes_v2 = rows;
  if (rows == nullptr && Writer::Instance().IsRunning())
    rows = RowsOf(*TableOf(table), *TableOf(table)->shared);
  return rows != nullptr ? rows : &kNoOpcodes;
}

// These callers cannot say which pairs are adjacent, so they count in the rows for jumps.
vmpulse_opcode_cursor_v1 vmpulse_opcode_cursor_get_v1(vmpulse_opcodes* table) {
  const vmpulse_opcode_rows_v2& rows = *vmpulse_opcode_cursor_get(table).rows_;
  if (rows.table == nullptr) return {};
  const auto first = reinterpret_cast<uintptr_t>(rows.first);
  const size_t row_bytes = TableOf(table)->parameters[1] * sizeof(uint64_t);
  return {first, first + row_bytes, row_bytes, rows.limit, rows.count, rows.ignored};
}

void vmpulse_refuse_unchecked_v2() { Writer::Instance().RefuseOnce(Refusal::kNoSpace); }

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
  return CursorOf(*TableOf(table));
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
  const auto [depth_cap, slot_cap, unused] = TableOf(table)->parameters;
  return {CursorOf(*TableOf(table)), depth_cap, slot_cap};
}
