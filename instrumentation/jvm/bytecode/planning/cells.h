// The layout of a slab, which is one thread's copy of all the counters. A cell holds one counter.
// The common part has the counters of normal control flow, and the rare part those of exception
// handlers.
#ifndef VMPULSE_JVM_BYTECODE_PLANNING_CELLS_H_
#define VMPULSE_JVM_BYTECODE_PLANNING_CELLS_H_

#include <cstdint>
#include <vector>

namespace vmpulse::jvm::bytecode {

// The first cells count array copies, as in Counters.java. Each element type has a cell for the
// length 0, a cell for each power of two that a length is rounded up to, and a cell for the sum of
// the lengths.
inline constexpr uint32_t kCopyElements = 10;
inline constexpr uint32_t kCellsPerElement = 34;

inline constexpr uint32_t kFirstCommonCell = kCopyElements * kCellsPerElement;
inline constexpr uint32_t kFirstRareCell = 1 << 19;
inline constexpr uint32_t kSlabCells = 1 << 21;

// A position or a size, in cells, in each of the two parts of a slab.
struct CellOffsets {
  uint32_t common = 0;
  uint32_t rare = 0;
};

// The values of the cells that are in use, from the start of each part.
struct CellValues {
  std::vector<uint64_t> common;
  std::vector<uint64_t> rare;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLANNING_CELLS_H_
