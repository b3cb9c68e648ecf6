// The dense tables of one segment. Each has one copy that all threads share and update atomically,
// and a further copy for each thread that has asked for its own.
#ifndef VMPULSE_WRITER_TABLES_TABLE_STORE_H_
#define VMPULSE_WRITER_TABLES_TABLE_STORE_H_

#include <cstddef>
#include <cstdint>

#include "writer/families/family_spec.h"
#include "writer/memory/arena.h"
#include "writer/memory/shard_pool.h"
#include "writer/tables/table_spec.h"

namespace vmpulse::segment {

// Never changes once it is declared.
struct Table {
  uint32_t number;
  uint32_t cell_count;
  TableParameters parameters;
  Shard* shared;
  const char* record;  // a private copy
  size_t record_size;
  const Table* previous;
};

// Needs the writer's lock.
class TableStore {
 public:
  struct Declared {
    const Table* table;
    Refusal refusal;  // if there is no table
  };

  constexpr TableStore(Arena& arena, ShardPool& shards) : arena_(arena), shards_(shards) {}

  // Declares a table. If an identical one exists, returns that.
  Declared Declare(const TableSpec& spec);

 private:
  [[nodiscard]] const Table* FindIdentical(const Table& wanted) const;
  bool Add(Table& table);

  Arena& arena_;
  ShardPool& shards_;
  const Table* last_ = nullptr;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_TABLES_TABLE_STORE_H_
