// Where the numbers live. Every cell has one shared place, which is updated atomically, and a place
// in each shard that is large enough. A shard is written by one thread at a time, without atomics.
// Nothing is ever moved between places, so a reader's sum is exact and never falls.
#ifndef VMPULSE_SEGMENT_CELL_STORE_H_
#define VMPULSE_SEGMENT_CELL_STORE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "segment/arena.h"

namespace vmpulse::segment {

struct Shard {
  uint64_t* cells;      // on a cache line
  uint32_t cell_count;  // a power of two
  // While leased, the smaller shard that this thread outgrew: it keeps that one too, since the
  // signal handler that outgrew it may have interrupted an add. While free, the next free shard.
  Shard* next;
};

// Needs the writer's lock, except where a method says otherwise.
class CellStore {
 public:
  // Handles that count into nothing are zero, so the first cells belong to no series.
  static constexpr uint32_t kSinkCells = 2;

  bool Start(Arena& arena);

  // Returns the first of `count` new cells. Those that `survive_fork` keep their values in a child.
  std::optional<uint32_t> NewCells(size_t count, bool survive_fork);

  // Needs no lock.
  [[nodiscard]] uint64_t* Shared(uint32_t cell) const {
    return blocks_[cell / kBlockCells].cells + cell % kBlockCells;
  }

  // Returns a shard that holds `cell`, or null. Makes no call to malloc.
  Shard* Lease(uint32_t cell);

  // Whether Lease has failed for such a cell and no shard came back since. Needs no lock.
  [[nodiscard]] bool IsShortOfShards(uint32_t cell) const {
    return (shortages_.load(std::memory_order_relaxed) >> SizeClass(cell) & 1) != 0;
  }

  // Takes back a thread's shards, values intact. Needs no lock.
  void HandBack(Shard* shards);

  // Before a fork: notes the values that the child is to keep.
  void SaveSurvivors();

  // In the child: moves to private memory in which all other cells are zero, and frees every shard
  // but those of the one remaining thread.
  bool Restart(const Shard* kept);

 private:
  static constexpr uint32_t kBlockCells = 512;
  static constexpr uint32_t kSmallestShardCells = 128;

  struct Block {
    uint64_t* cells;
  };
  struct Survivor {
    uint32_t cell;
    uint64_t value;
  };

  static unsigned SizeClass(uint32_t cell);
  uint64_t* AppendCells(uint32_t first_cell, uint32_t count);
  bool MakeRoomForSurvivors(size_t count);
  void Free(Shard* shard);
  void CopyAllButCells(char* copy) const;

  Arena* arena_ = nullptr;
  uint32_t cell_count_ = 0;

  Block* blocks_ = nullptr;
  uint32_t block_count_ = 0;

  Shard* shards_ = nullptr;  // in the order of their addresses
  size_t shard_count_ = 0;
  size_t shard_bytes_ = 0;
  std::array<Shard*, 32> free_{};  // by size class
  std::atomic<Shard*> handed_back_ = nullptr;
  std::atomic<uint32_t> shortages_ = 0;  // a bit per size class

  Survivor* survivors_ = nullptr;
  size_t survivor_count_ = 0;
  size_t survivor_capacity_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_SEGMENT_CELL_STORE_H_
