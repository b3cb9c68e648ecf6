// The dense tables of one segment. Each has one copy that all threads share and update atomically,
// and a further copy for each thread that has asked for its own.
#ifndef VMPULSE_WRITER_TABLE_STORE_H_
#define VMPULSE_WRITER_TABLE_STORE_H_

#include <cstddef>
#include <cstdint>

#include "writer/arena.h"
#include "writer/family_spec.h"
#include "writer/shard_pool.h"
#include "writer/table_spec.h"

namespace vmpulse::segment {

// Never changes once it is declared.
struct Table {
  uint32_t number;
  uint32_t cell_count;
  Shape shape;
  uint64_t* shared;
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

  // Returns the table that has the same record, if there is one.
  Declared Declare(const TableSpec& spec);

 private:
  [[nodiscard]] const Table* FindLike(const Table& wanted) const;
  bool Add(Table& table);

  Arena& arena_;
  ShardPool& shards_;
  const Table* last_ = nullptr;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_TABLE_STORE_H_
