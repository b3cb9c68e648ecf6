#include "writer/tables/table_store.h"

#include <cstdlib>
#include <cstring>

namespace vmpulse::segment {

TableStore::Declared TableStore::Declare(const TableSpec& spec) {
  const std::optional<size_t> size = TableRecordSize(spec);
  if (!size) return {nullptr, Refusal::kBadLabel};
  auto* table =
      *size <= arena_.budget() ? static_cast<Table*>(calloc(1, sizeof(Table) + *size)) : nullptr;
  if (table == nullptr) return {nullptr, Refusal::kNoSpace};
  char* record = reinterpret_cast<char*>(table + 1);
  WriteTableRecord(spec, record, *size);
  *table = {.number = last_ == nullptr ? 0 : last_->number + 1,
            .cell_count = static_cast<uint32_t>(spec.cell_count),
            .parameters = spec.parameters,
            .shared = nullptr,
            .record = record,
            .record_size = *size,
            .previous = last_};

  const Table* known = FindIdentical(*table);
  if (known == nullptr && Add(*table)) return {table, {}};
  free(table);
  return {known, Refusal::kNoSpace};
}

const Table* TableStore::FindIdentical(const Table& wanted) const {
  const Table* table = last_;
  while (table != nullptr &&
         (table->parameters != wanted.parameters || table->record_size != wanted.record_size ||
          memcmp(table->record, wanted.record, wanted.record_size) != 0)) {
    table = table->previous;
  }
  return table;
}

// The shared copy is made at once, so that a thread always has somewhere to count.
bool TableStore::Add(Table& table) {
  const size_t copy_size = Arena::MaxBytesForCells(table.cell_count);
  const size_t size = table.record_size + copy_size;
  if (table.number == kMaxTables || !arena_.HasOptionalRoom(size) || !arena_.Reserve(size))
    return false;
  TableRecord front{};
  memcpy(&front, table.record, sizeof front);
  memcpy(arena_.Append(front), table.record, table.record_size);
  arena_.Unreserve(copy_size);
  table.shared = shards_.AddSharedCopy(table.number, table.cell_count);
  last_ = &table;
  return true;
}

}  // namespace vmpulse::segment
