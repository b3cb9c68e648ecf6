#include "writer/memory/cell_store.h"

#include <cstdlib>
#include <cstring>
#include <span>

#include "writer/base/clock.h"

namespace vmpulse::segment {

bool CellStore::Start(Arena& arena) {
  arena_ = &arena;
  zeroed_at_ns_ = SteadyNs();
  const size_t max_blocks = arena.budget() / (kBlockCells * sizeof(uint64_t));
  blocks_ = static_cast<Block*>(calloc(max_blocks, sizeof(Block)));
  return blocks_ != nullptr && shards_.Start(arena) && NewCells(kSinkCells, false);
}

std::optional<uint32_t> CellStore::NewCells(size_t count, bool are_inherited) {
  if (are_inherited && !MakeRoomForInherited(count)) return std::nullopt;
  const uint32_t first = cell_count_;
  const uint32_t end = first + static_cast<uint32_t>(count);
  while (block_count_ * kBlockCells < end) {
    uint64_t* cells = arena_->AppendCells(block_count_ * kBlockCells, kBlockCells);
    if (cells == nullptr) return std::nullopt;
    blocks_[block_count_++].cells = cells;
  }
  for (uint32_t cell = first; are_inherited && cell < end; ++cell) {
    inherited_[inherited_count_++] = {cell, 0};
  }
  cell_count_ = end;
  return first;
}

bool CellStore::MakeRoomForInherited(size_t count) {
  if (inherited_count_ + count <= inherited_capacity_) return true;
  const size_t capacity = 2 * (inherited_count_ + count);
  void* grown = realloc(inherited_, capacity * sizeof(InheritedCell));
  if (grown == nullptr) return false;
  inherited_ = static_cast<InheritedCell*>(grown);
  inherited_capacity_ = capacity;
  return true;
}

void CellStore::SaveInheritedValues() {
  for (InheritedCell& inherited : std::span(inherited_, inherited_count_)) {
    inherited.value = __atomic_load_n(Shared(inherited.cell), __ATOMIC_RELAXED);
  }
}

bool CellStore::Restart() {
  if (!arena_->MakePrivate([this](char* copy) { CopyAllButCells(copy); })) return false;
  for (const InheritedCell& inherited : std::span(inherited_, inherited_count_)) {
    *Shared(inherited.cell) = inherited.value;
  }
  zeroed_at_ns_ = SteadyNs();
  return true;
}

// Blocks and shards are each in address order, so one merged pass skips them all.
void CellStore::CopyAllButCells(char* copy) const {
  const char* base = arena_->base();
  const char* from = base;
  const auto skip = [&](const void* cells, size_t count) {
    const auto* start = static_cast<const char*>(cells);
    memcpy(copy + (from - base), from, static_cast<size_t>(start - from));
    from = start + count * sizeof(uint64_t);
  };
  size_t block = 0;
  for (const Shard& shard : shards_.all()) {
    for (; block < block_count_ && blocks_[block].cells < shard.cells; ++block) {
      skip(blocks_[block].cells, kBlockCells);
    }
    skip(shard.cells, shard.cell_count);
  }
  for (; block < block_count_; ++block) skip(blocks_[block].cells, kBlockCells);
  skip(base + arena_->used(), 0);
}

}  // namespace vmpulse::segment
