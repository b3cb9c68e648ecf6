#include "writer/memory/shard_pool.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>

#include "writer/base/clock.h"

namespace vmpulse::segment {
namespace {

constexpr uint32_t kSmallestShardCells = 128;
constexpr int64_t kRetryNs = kNsPerSecond;

// A thread without a shard is only slower, but a series without room loses its labels. So shards
// may take only half of the room that everything else leaves.
constexpr size_t ShardBudget(size_t left) { return left / 2; }

unsigned SizeClass(uint32_t cell) {
  return static_cast<unsigned>(std::bit_width(cell / kSmallestShardCells));
}

void BackOff(std::atomic<int64_t>& retry_time) {
  retry_time = ClockNs(CLOCK_MONOTONIC_COARSE) + kRetryNs;
}

bool IsBeforeRetryTime(const std::atomic<int64_t>& retry_time) {
  return retry_time.load(std::memory_order_relaxed) > ClockNs(CLOCK_MONOTONIC_COARSE);
}

bool ResetLease(Shard& shard) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  return pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST) == 0 &&
         pthread_mutex_init(&shard.lease, &attributes) == 0;
}

bool TryLease(Shard& shard) {
  if (shard.is_shared) return false;
  int error = pthread_mutex_trylock(&shard.lease);
  if (error == EOWNERDEAD) error = pthread_mutex_consistent(&shard.lease);
  if (error == 0) shard.holder = pthread_self();
  return error == 0;
}

}  // namespace

bool ShardPool::Start(Arena& arena) {
  arena_ = &arena;
  const size_t most = ShardBudget(arena.budget()) / (kSmallestShardCells * sizeof(uint64_t));
  shards_ = static_cast<Shard*>(calloc(most + kMaxTables, sizeof(Shard)));
  return shards_ != nullptr;
}

const Shard* ShardPool::Lease(uint32_t cell) {
  const uint32_t cell_count = kSmallestShardCells << SizeClass(cell);
  Shard* shard = LeaseFree(kNoTable, cell_count, cell_count);
  if (shard == nullptr) shard = LeaseNew(kNoTable, cell_count);
  if (shard == nullptr) shard = LeaseFree(kNoTable, cell_count * 2, UINT32_MAX);
  if (shard == nullptr) BackOff(retry_times_[SizeClass(cell)]);
  return shard;
}

bool ShardPool::IsBackingOff(uint32_t cell) const {
  return IsBeforeRetryTime(retry_times_[SizeClass(cell)]);
}

Shard* ShardPool::LeaseCopy(uint32_t table, uint32_t cell_count) {
  Shard* shard = LeaseFree(table, cell_count, cell_count);
  if (shard == nullptr) shard = LeaseNew(table, cell_count);
  if (shard == nullptr) BackOff(retry_times_[kSizeClasses + table]);
  return shard;
}

bool ShardPool::IsBackingOffForCopy(uint32_t table) const {
  return IsBeforeRetryTime(retry_times_[kSizeClasses + table]);
}

Shard* ShardPool::AddSharedCopy(uint32_t table, uint32_t cell_count) {
  return Add(table, cell_count, true);
}

// The search resumes where it last succeeded, so that short-lived threads do not keep trying the
// shards of long-lived ones.
Shard* ShardPool::LeaseFree(uint32_t table, uint32_t min_cells, uint32_t max_cells) {
  for (size_t tried = 0; tried < count_; ++tried, next_to_try_ = (next_to_try_ + 1) % count_) {
    Shard& shard = shards_[next_to_try_];
    if (shard.table == table && shard.cell_count >= min_cells && shard.cell_count <= max_cells &&
        TryLease(shard)) {
      return &shard;
    }
  }
  return nullptr;
}

Shard* ShardPool::LeaseNew(uint32_t table, uint32_t cell_count) {
  // Charging a small table as much as the smallest shard bounds the number of shards.
  const size_t bytes = std::max(cell_count, kSmallestShardCells) * sizeof(uint64_t);
  const size_t left = std::min(arena_->room() + bytes_, arena_->budget());
  if (bytes_ + bytes > ShardBudget(left) || !arena_->HasOptionalRoom(bytes)) return nullptr;
  Shard* shard = ResetLease(shards_[count_]) ? Add(table, cell_count, false) : nullptr;
  if (shard == nullptr) return nullptr;
  bytes_ += bytes;
  return TryLease(*shard) ? shard : nullptr;
}

Shard* ShardPool::Add(uint32_t table, uint32_t cell_count, bool is_shared) {
  Shard& shard = shards_[count_];
  shard.cells = table == kNoTable ? arena_->AppendCells(0, cell_count)
                                  : arena_->AppendTableCopy(table, cell_count);
  if (shard.cells == nullptr) return nullptr;
  shard.cell_count = cell_count;
  shard.table = table;
  shard.is_shared = is_shared;
  ++count_;
  return &shard;
}

void ShardPool::FreeOtherThreadsShards() {
  // The child's one thread has a new id, so even its own leases have to be made again.
  for (Shard& shard : std::span(shards_, count_)) {
    if (ResetLease(shard) && pthread_equal(shard.holder, pthread_self()) != 0) TryLease(shard);
  }
  for (std::atomic<int64_t>& time : retry_times_) time = 0;
}

}  // namespace vmpulse::segment
