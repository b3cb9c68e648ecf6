// The sampled blocks of memory outside the heap that have not been freed.
#ifndef VMPULSE_JVM_PROBES_LEAKS_BLOCK_TABLE_H_
#define VMPULSE_JVM_PROBES_LEAKS_BLOCK_TABLE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

namespace vmpulse::jvm {

// When the table is full, it keeps a part of its blocks, which then stand for more. Thread-safe.
class BlockTable {
 public:
  static constexpr size_t kMaxBlocks = 4096;

  // `bytes` is the memory that the block stands for.
  void Add(uint64_t address, double bytes, std::string labels);

  // For most addresses that are not in the table, this takes no lock.
  void Remove(uint64_t address);

  void Clear();

  // Returns the bytes by labels.
  std::map<std::string, double> Sums();

 private:
  struct Block {
    double bytes;
    std::string labels;
  };

  std::atomic<uint16_t>& CountOf(uint64_t address) {
    return counts_[(address * 0x9E3779B97F4A7C15U) >> 49];
  }

  std::mutex mutex_;
  std::unordered_map<uint64_t, Block> blocks_;
  std::array<std::atomic<uint16_t>, 1 << 15> counts_{};  // Of the blocks, by a hash of the address.
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LEAKS_BLOCK_TABLE_H_
