// Leases shards to threads. A shard is an array of cells that only one thread writes at a time.
#ifndef VMPULSE_WRITER_MEMORY_SHARD_POOL_H_
#define VMPULSE_WRITER_MEMORY_SHARD_POOL_H_

#include <pthread.h>
#include <vmpulse/tables.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "writer/memory/arena.h"

namespace vmpulse::segment {

// A thread leases a shard by locking a robust mutex that it never unlocks. When the thread is gone
// the kernel marks the mutex, and the next thread takes the shard over, values intact. Unlike a
// thread-specific destructor, this calls no malloc and runs none of our code at a thread's exit.
//
// When a thread moves to a larger shard, it keeps the lease of the smaller one. The move may happen
// in a signal handler that has interrupted an add to the smaller one.
//
// A copy of a table is a shard too.
struct Shard {
  uint64_t* cells;      // from cell 0, on a cache line
  uint32_t cell_count;  // a power of two, or the table's
  uint32_t table;       // or kNoTable
  bool is_shared;       // This is the table's shared copy, which is never leased.
  Shard* next;          // The next table copy that the same thread holds.
  // The toolkit makes this for a copy of a table of opcodes, when it is first needed.
  mutable std::atomic<const vmpulse_opcode_rows_v2*> rows;
  pthread_t holder;
  pthread_mutex_t lease;
};

inline constexpr uint32_t kNoTable = UINT32_MAX;

// Needs the writer's lock, except where a method says otherwise.
class ShardPool {
 public:
  bool Start(Arena& arena);

  // Gives the calling thread a shard that holds `cell`, or returns null.
  const Shard* Lease(uint32_t cell);

  // Whether Lease failed for a cell of this size class within the last second, so that it is not
  // worth trying again yet. Needs no lock.
  [[nodiscard]] bool IsBackingOff(uint32_t cell) const;

  // Like Lease and IsBackingOff, for a copy of a table.
  Shard* LeaseCopy(uint32_t table, uint32_t cell_count);
  [[nodiscard]] bool IsBackingOffForCopy(uint32_t table) const;

  // Adds a table's shared copy, for which the arena must have room.
  Shard* AddSharedCopy(uint32_t table, uint32_t cell_count);

  // In a forked child, frees the shards of the parent's other threads, which do not exist there.
  void FreeOtherThreadsShards();

  // In the order of their addresses. Their cells can be read without the lock.
  [[nodiscard]] std::span<const Shard> all() const { return {shards_, count_}; }

 private:
  static constexpr size_t kSizeClasses = 32;

  Shard* LeaseFree(uint32_t table, uint32_t min_cells, uint32_t max_cells);
  Shard* LeaseNew(uint32_t table, uint32_t cell_count);
  Shard* Add(uint32_t table, uint32_t cell_count, bool is_shared);

  Arena* arena_ = nullptr;
  Shard* shards_ = nullptr;
  std::atomic<size_t> count_ = 0;
  size_t bytes_ = 0;
  size_t next_to_try_ = 0;
  std::array<std::atomic<int64_t>, kSizeClasses + kMaxTables> retry_times_{};
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_MEMORY_SHARD_POOL_H_
