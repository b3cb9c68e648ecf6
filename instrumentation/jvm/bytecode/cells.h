// The cells of a slab, which is one thread's copy of all the counters.
#ifndef VMPULSE_JVM_BYTECODE_CELLS_H_
#define VMPULSE_JVM_BYTECODE_CELLS_H_

#include <cstdint>
#include <vector>

namespace vmpulse::jvm::bytecode {

// The first cells are for array copies, as Counters.java counts them. Each kind of element has one
// for the length 0, one for each power of two that a length is rounded up to, and one for the sum.
inline constexpr uint32_t kCopyElements = 10;
inline constexpr uint32_t kCellsPerElement = 34;

inline constexpr uint32_t kFirstCommonCell = kCopyElements * kCellsPerElement;
inline constexpr uint32_t kFirstRareCell = 1 << 19;
inline constexpr uint32_t kSlabCells = 1 << 21;

// A number for each of the two parts of a slab.
struct Cells {
  uint32_t common = 0;
  uint32_t rare = 0;
};

// The values of the cells that are in use, from the start of each part.
struct Counts {
  std::vector<uint64_t> common;
  std::vector<uint64_t> rare;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CELLS_H_
