// The memory that rewritten code counts in. Only its own thread writes to a slab, with plain adds.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_SLABS_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_SLABS_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "jvm/bytecode/planning/cells.h"

namespace vmpulse::jvm::bytecode {

// A slab is reserved address space. Only the pages that its thread writes to take memory.
class Slabs {
 public:
  Slabs() = default;
  ~Slabs();
  Slabs(const Slabs&) = delete;
  Slabs& operator=(const Slabs&) = delete;

  // Throws Error if address space is limited, because the slabs could then leave too little for the
  // JVM.
  static void CheckAddressSpace();

  // Any thread may call these two. A released slab keeps its values, and its next thread adds to
  // them.
  uint64_t* Acquire();  // Returns null if there is no memory.
  void Release(uint64_t* slab);

  // Returns what has been counted since the last call, and frees the released slabs. Only one
  // thread at a time may call this. `cells_in_use` is called once, and must cover every cell
  // written so far.
  const CellValues& TakeIncrements(const std::function<CellOffsets()>& cells_in_use);

 private:
  std::mutex mutex_;
  std::set<uint64_t*> in_use_;
  std::vector<uint64_t*> free_;

  CellValues baseline_;  // The sum of the freed slabs, less all increments returned so far.
  CellValues increments_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_SLABS_H_
