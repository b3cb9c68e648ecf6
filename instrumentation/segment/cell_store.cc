#include "segment/cell_store.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <span>

namespace vmpulse::segment {
namespace {

constexpr size_t kCacheLine = 64;

// Threads can always share, while a series without room loses its labels. So shards get half.
constexpr size_t ShardBudget(size_t budget) { return budget / 2; }

}  // namespace

bool CellStore::Start(Arena& arena) {
  arena_ = &arena;
  const size_t most_blocks = arena.budget() / (kBlockCells * sizeof(uint64_t));
  const size_t most_shards = ShardBudget(arena.budget()) / (kSmallestShardCells * sizeof(uint64_t));
  blocks_ = static_cast<Block*>(calloc(most_blocks, sizeof(Block)));
  shards_ = static_cast<Shard*>(calloc(most_shards, sizeof(Shard)));
  return blocks_ != nullptr && shards_ != nullptr && NewCells(kSinkCells, false);
}

std::optional<uint32_t> CellStore::NewCells(size_t count, bool survive_fork) {
  if (survive_fork && !MakeRoomForSurvivors(count)) return std::nullopt;
  while (size_t{block_count_} * kBlockCells < cell_count_ + count) {
    uint64_t* cells = AppendCells(block_count_ * kBlockCells, kBlockCells);
    if (cells == nullptr) return std::nullopt;
    blocks_[block_count_++].cells = cells;
  }
  const uint32_t first = cell_count_;
  cell_count_ += static_cast<uint32_t>(count);
  for (uint32_t cell = first; survive_fork && cell < cell_count_; ++cell) {
    survivors_[survivor_count_++] = {cell, 0};
  }
  return first;
}

bool CellStore::MakeRoomForSurvivors(size_t count) {
  if (survivor_count_ + count <= survivor_capacity_) return true;
  const size_t capacity = 2 * (survivor_count_ + count);
  void* grown = realloc(survivors_, capacity * sizeof(Survivor));
  if (grown == nullptr) return false;
  survivors_ = static_cast<Survivor*>(grown);
  survivor_capacity_ = capacity;
  return true;
}

// The cells start on a cache line, so that no two threads write to the same one.
uint64_t* CellStore::AppendCells(uint32_t first_cell, uint32_t count) {
  const size_t misalignment = (arena_->used() + sizeof(CellsRecord)) % kCacheLine;
  const auto padding = static_cast<uint32_t>((kCacheLine - misalignment) % kCacheLine);
  const uint32_t size = RecordSize(sizeof(CellsRecord) + count * sizeof(uint64_t));
  if (!arena_->Reserve(size_t{padding} + size)) return nullptr;
  if (padding != 0) {
    struct PaddingRecord {
      RecordHeader header;
    };
    arena_->Append(PaddingRecord{{padding, RecordKind::kPadding}});
  }
  char* record = arena_->Append(CellsRecord{{size, RecordKind::kCells}, first_cell, count});
  arena_->Commit();
  return reinterpret_cast<uint64_t*>(record + sizeof(CellsRecord));
}

unsigned CellStore::SizeClass(uint32_t cell) {
  return static_cast<unsigned>(std::bit_width(cell / kSmallestShardCells));
}

Shard* CellStore::Lease(uint32_t cell) {
  const unsigned size_class = SizeClass(cell);
  // Set first: a shard that is handed back from here on clears it again.
  shortages_.fetch_or(1U << size_class);
  for (Shard* shard = handed_back_.exchange(nullptr); shard != nullptr;) {
    Shard* next = shard->next;
    Free(shard);
    shard = next;
  }

  Shard* shard = nullptr;
  for (size_t larger = size_class; larger < free_.size() && shard == nullptr; ++larger) {
    shard = free_[larger];
    if (shard != nullptr) free_[larger] = shard->next;
  }
  if (shard == nullptr) {
    const uint32_t count = kSmallestShardCells << size_class;
    const size_t bytes = count * sizeof(uint64_t);
    if (shard_bytes_ + bytes > ShardBudget(arena_->budget())) return nullptr;
    uint64_t* cells = AppendCells(0, count);
    if (cells == nullptr) return nullptr;
    shard_bytes_ += bytes;
    shard = &shards_[shard_count_++];
    *shard = {cells, count, nullptr};
  }
  shortages_.fetch_and(~(1U << size_class));
  return shard;
}

void CellStore::Free(Shard* shard) {
  Shard*& list = free_[SizeClass(shard->cell_count - 1)];
  shard->next = list;
  list = shard;
}

void CellStore::HandBack(Shard* shards) {
  Shard* last = shards;
  while (last->next != nullptr) last = last->next;
  last->next = handed_back_.load();
  while (!handed_back_.compare_exchange_weak(last->next, shards)) {
  }
  shortages_.store(0);
}

void CellStore::SaveSurvivors() {
  for (Survivor& survivor : std::span(survivors_, survivor_count_)) {
    survivor.value = __atomic_load_n(Shared(survivor.cell), __ATOMIC_RELAXED);
  }
}

bool CellStore::Restart(const Shard* kept) {
  if (!arena_->MakePrivate([this](char* copy) { CopyAllButCells(copy); })) return false;
  for (const Survivor& survivor : std::span(survivors_, survivor_count_)) {
    *Shared(survivor.cell) = survivor.value;
  }

  free_ = {};
  handed_back_.store(nullptr);
  shortages_.store(0);
  for (Shard& shard : std::span(shards_, shard_count_)) {
    const Shard* own = kept;
    while (own != nullptr && own != &shard) own = own->next;
    if (own == nullptr) Free(&shard);
  }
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
  for (const Shard& shard : std::span(shards_, shard_count_)) {
    for (; block < block_count_ && blocks_[block].cells < shard.cells; ++block) {
      skip(blocks_[block].cells, kBlockCells);
    }
    skip(shard.cells, shard.cell_count);
  }
  for (; block < block_count_; ++block) skip(blocks_[block].cells, kBlockCells);
  skip(base + arena_->used(), 0);
}

}  // namespace vmpulse::segment
