#include "segment/shard_pool.h"

#include <bit>
#include <cerrno>
#include <cstdlib>
#include <ctime>

namespace vmpulse::segment {
namespace {

constexpr uint32_t kSmallestShardCells = 128;
constexpr int64_t kRetryMs = 1000;

// Threads can always share, while a series without room loses its labels. So shards get half.
constexpr size_t ShardBudget(size_t budget) { return budget / 2; }

unsigned SizeClass(uint32_t cell) {
  return static_cast<unsigned>(std::bit_width(cell / kSmallestShardCells));
}

int64_t CoarseNowMs() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

bool MakeFree(Shard& shard) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  return pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST) == 0 &&
         pthread_mutex_init(&shard.lease, &attributes) == 0;
}

bool Take(Shard& shard) {
  int error = pthread_mutex_trylock(&shard.lease);
  if (error == EOWNERDEAD) error = pthread_mutex_consistent(&shard.lease);
  if (error == 0) shard.holder = pthread_self();
  return error == 0;
}

}  // namespace

bool ShardPool::Start(Arena& arena) {
  arena_ = &arena;
  const size_t most = ShardBudget(arena.budget()) / (kSmallestShardCells * sizeof(uint64_t));
  shards_ = static_cast<Shard*>(calloc(most, sizeof(Shard)));
  return shards_ != nullptr;
}

const Shard* ShardPool::Lease(uint32_t cell) {
  const uint32_t cell_count = kSmallestShardCells << SizeClass(cell);
  Shard* shard = TakeFree(cell_count, cell_count);
  if (shard == nullptr) shard = TakeNew(cell_count);
  if (shard == nullptr) shard = TakeFree(cell_count * 2, UINT32_MAX);
  if (shard == nullptr) short_until_ms_[SizeClass(cell)] = CoarseNowMs() + kRetryMs;
  return shard;
}

bool ShardPool::IsShort(uint32_t cell) const {
  return short_until_ms_[SizeClass(cell)].load(std::memory_order_relaxed) > CoarseNowMs();
}

// Goes on from the last find, so that short-lived threads skip the shards of long-lived ones.
Shard* ShardPool::TakeFree(uint32_t fewest_cells, uint32_t most_cells) {
  for (size_t tried = 0; tried < count_; ++tried, next_to_try_ = (next_to_try_ + 1) % count_) {
    Shard& shard = shards_[next_to_try_];
    if (shard.cell_count >= fewest_cells && shard.cell_count <= most_cells && Take(shard)) {
      return &shard;
    }
  }
  return nullptr;
}

Shard* ShardPool::TakeNew(uint32_t cell_count) {
  const size_t bytes = cell_count * sizeof(uint64_t);
  if (bytes_ + bytes > ShardBudget(arena_->budget()) || !arena_->CanSpare(bytes)) return nullptr;
  Shard& shard = shards_[count_];
  shard.cells = MakeFree(shard) ? arena_->AppendCells(0, cell_count) : nullptr;
  if (shard.cells == nullptr) return nullptr;
  shard.cell_count = cell_count;
  bytes_ += bytes;
  ++count_;
  return Take(shard) ? &shard : nullptr;
}

void ShardPool::FreeOtherThreadsShards() {
  // The child's one thread has a new id, so even its own leases have to be made again.
  for (Shard& shard : std::span(shards_, count_)) {
    if (MakeFree(shard) && pthread_equal(shard.holder, pthread_self()) != 0) Take(shard);
  }
  for (std::atomic<int64_t>& time : short_until_ms_) time = 0;
}

}  // namespace vmpulse::segment
