// Lends threads the memory that they count in.
#ifndef VMPULSE_WRITER_SHARD_POOL_H_
#define VMPULSE_WRITER_SHARD_POOL_H_

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "writer/arena.h"

namespace vmpulse::segment {

// A thread leases a shard by locking a robust mutex that it never unlocks. When the thread is gone
// the kernel marks the mutex, and the next thread takes the shard over, values intact. Unlike a
// thread-specific destructor, this calls no malloc and runs none of our code at a thread's exit.
//
// A thread keeps the shards that it outgrows: a signal handler may outgrow one in mid-add.
//
// A copy of a table is a shard too.
struct Shard {
  uint64_t* cells;      // from cell 0, on a cache line
  uint32_t cell_count;  // a power of two, or the table's
  uint32_t table;       // or kNoTable
  bool is_shared;       // the copy of a table that is never leased
  const Shard* next;    // among the copies that its holder has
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

  // Whether Lease has just failed for such a cell, and is not worth trying yet. Needs no lock.
  [[nodiscard]] bool IsShort(uint32_t cell) const;

  // The same two for a copy of a table.
  Shard* LeaseCopy(uint32_t table, uint32_t cell_count);
  [[nodiscard]] bool IsShortOfCopies(uint32_t table) const;

  // Returns its cells. The arena must have room.
  uint64_t* AddSharedCopy(uint32_t table, uint32_t cell_count);

  // In a new child: frees the shards of all the threads that were left behind.
  void FreeOtherThreadsShards();

  // In the order of their addresses. Their cells can be read without the lock.
  [[nodiscard]] std::span<const Shard> all() const { return {shards_, count_}; }

 private:
  static constexpr size_t kSizeClasses = 32;

  Shard* TakeFree(uint32_t table, uint32_t fewest_cells, uint32_t most_cells);
  Shard* TakeNew(uint32_t table, uint32_t cell_count);
  Shard* Add(uint32_t table, uint32_t cell_count, bool is_shared);

  Arena* arena_ = nullptr;
  Shard* shards_ = nullptr;
  std::atomic<size_t> count_ = 0;
  size_t bytes_ = 0;
  size_t next_to_try_ = 0;
  std::array<std::atomic<int64_t>, kSizeClasses + kMaxTables> retry_times_{};
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_SHARD_POOL_H_
