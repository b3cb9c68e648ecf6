// Where the numbers live. Every cell has one shared place, which is updated atomically, and a place
// in each shard that is large enough. A shard is written by one thread at a time, without atomics.
// Nothing is ever moved between places, so a reader's sum is exact and never falls.
#ifndef VMPULSE_WRITER_CELL_STORE_H_
#define VMPULSE_WRITER_CELL_STORE_H_

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "writer/arena.h"
#include "writer/shard_pool.h"

namespace vmpulse::segment {

// Needs the writer's lock, except where a method says otherwise.
class CellStore {
 public:
  bool Start(Arena& arena);

  // Returns the first of `count` new cells. Those that `survive_fork` keep their values in a child.
  std::optional<uint32_t> NewCells(size_t count, bool survive_fork);

  // Null for a cell that does not exist, such as one of another copy of the library. Needs no lock.
  [[nodiscard]] uint64_t* Shared(uint32_t cell) const {
    if (cell >= cell_count_.load(std::memory_order_acquire)) return nullptr;
    return blocks_[cell / kBlockCells].cells + cell % kBlockCells;
  }

  // The sum of a cell's places, as a count or an amount. Needs no lock.
  template <typename Number>
  [[nodiscard]] Number Total(uint32_t cell) const {
    const auto load = [](const uint64_t* place) {
      return std::bit_cast<Number>(__atomic_load_n(place, __ATOMIC_RELAXED));
    };
    if (cell < kSinkCells || Shared(cell) == nullptr) return 0;
    Number total = load(Shared(cell));
    for (const Shard& shard : shards_.all()) {
      if (shard.table == kNoTable && cell < shard.cell_count) total += load(shard.cells + cell);
    }
    return total;
  }

  constexpr ShardPool& shards() { return shards_; }

  // When the counts started from zero, by SteadyNs. Needs no lock.
  [[nodiscard]] int64_t zeroed_at_ns() const { return zeroed_at_ns_; }

  // Notes the values that a child is to keep.
  void SaveSurvivors();

  // Moves to private memory, in which the survivors have their saved values and all else is zero.
  bool Restart();

 private:
  // Handles that count into nothing are zero, so the first cells belong to no series.
  static constexpr uint32_t kSinkCells = 2;
  static constexpr uint32_t kBlockCells = 512;

  struct Block {
    uint64_t* cells;
  };
  struct Survivor {
    uint32_t cell;
    uint64_t value;
  };

  bool MakeRoomForSurvivors(size_t count);
  void CopyAllButCells(char* copy) const;

  Arena* arena_ = nullptr;
  std::atomic<uint32_t> cell_count_ = 0;
  Block* blocks_ = nullptr;
  uint32_t block_count_ = 0;
  ShardPool shards_;
  std::atomic<int64_t> zeroed_at_ns_ = 0;

  Survivor* survivors_ = nullptr;
  size_t survivor_count_ = 0;
  size_t survivor_capacity_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_CELL_STORE_H_
