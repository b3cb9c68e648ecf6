// The storage of all values. A cell is one 64-bit number of a series. Each cell has one shared
// word, which any thread updates atomically, and one word in each shard that is large enough to
// hold it. A shard is written by one thread at a time, without atomics. No amount ever moves from
// one word to another, so a reader's sum is exact and never decreases.
#ifndef VMPULSE_WRITER_MEMORY_CELL_STORE_H_
#define VMPULSE_WRITER_MEMORY_CELL_STORE_H_

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "writer/memory/arena.h"
#include "writer/memory/shard_pool.h"

namespace vmpulse::segment {

// Needs the writer's lock, except where a method says otherwise.
class CellStore {
 public:
  bool Start(Arena& arena);

  // Returns the first of `count` new cells. If they `are_inherited`, a forked child keeps their
  // values.
  std::optional<uint32_t> NewCells(size_t count, bool are_inherited);

  // Returns the cell's shared word, or null if the cell does not exist, as with a handle from
  // another copy of the library. Needs no lock.
  [[nodiscard]] uint64_t* Shared(uint32_t cell) const {
    if (cell >= cell_count_.load(std::memory_order_acquire)) return nullptr;
    return blocks_[cell / kBlockCells].cells + cell % kBlockCells;
  }

  // Returns the sum of all the cell's words, as an integer or a double. Needs no lock.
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

  // The SteadyNs at which the counts last started from zero. Needs no lock.
  [[nodiscard]] int64_t zeroed_at_ns() const { return zeroed_at_ns_; }

  // Saves the values that a forked child will inherit.
  void SaveInheritedValues();

  // Moves the segment to private memory, in which the inherited cells have their saved values and
  // all other cells are zero.
  bool Restart();

 private:
  // A null handle is cell 0, and a null summary also writes cell 1. So these cells belong to no
  // series.
  static constexpr uint32_t kSinkCells = 2;
  static constexpr uint32_t kBlockCells = 512;

  struct Block {
    uint64_t* cells;
  };
  struct InheritedCell {
    uint32_t cell;
    uint64_t value;
  };

  bool MakeRoomForInherited(size_t count);
  void CopyAllButCells(char* copy) const;

  Arena* arena_ = nullptr;
  std::atomic<uint32_t> cell_count_ = 0;
  Block* blocks_ = nullptr;
  uint32_t block_count_ = 0;
  ShardPool shards_;
  std::atomic<int64_t> zeroed_at_ns_ = 0;

  InheritedCell* inherited_ = nullptr;
  size_t inherited_count_ = 0;
  size_t inherited_capacity_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_MEMORY_CELL_STORE_H_
