#include "jvm/probes/leaks/block_table.h"

#include <utility>

#include "jvm/stacks/thinning.h"

namespace vmpulse::jvm {

void BlockTable::Add(uint64_t address, double bytes, std::string labels) {
  const std::lock_guard lock(mutex_);
  if (blocks_.insert_or_assign(address, Block{bytes, std::move(labels)}).second) ++CountOf(address);
  if (blocks_.size() < kMaxBlocks) return;
  double sum = 0;
  for (const auto& [unused, block] : blocks_) sum += block.bytes;
  for (auto block = blocks_.begin(); block != blocks_.end();) {
    if (KeepAmong(block->second.bytes, sum, kMaxBlocks / 2.0)) {
      ++block;
    } else {
      --CountOf(block->first);
      block = blocks_.erase(block);
    }
  }
}

void BlockTable::Remove(uint64_t address) {
  if (CountOf(address) == 0) return;
  const std::lock_guard lock(mutex_);
  if (blocks_.erase(address) != 0) --CountOf(address);
}

void BlockTable::Clear() {
  const std::lock_guard lock(mutex_);
  for (const auto& [address, block] : std::exchange(blocks_, {})) --CountOf(address);
}

std::map<std::string, double> BlockTable::Sums() {
  std::map<std::string, double> sums;
  const std::lock_guard lock(mutex_);
  for (const auto& [address, block] : blocks_) sums[block.labels] += block.bytes;
  return sums;
}

}  // namespace vmpulse::jvm
