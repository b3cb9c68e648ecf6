// The memory that rewritten code counts in. Only its own thread writes to a slab, with plain adds.
#ifndef VMPULSE_JVM_BYTECODE_SLABS_H_
#define VMPULSE_JVM_BYTECODE_SLABS_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "jvm/bytecode/cells.h"

namespace vmpulse::jvm::bytecode {

// A slab is address space: only the pages that its thread counts in take memory.
class Slabs {
 public:
  Slabs() = default;
  ~Slabs();
  Slabs(const Slabs&) = delete;
  Slabs& operator=(const Slabs&) = delete;

  // Throws Failure where address space is rationed, since the JVM could then run short of it.
  static void CheckAddressSpace();

  // For any thread. A slab that is handed back keeps its values, and the next thread adds to them.
  uint64_t* Lease();  // null if there is no memory
  void HandBack(uint64_t* slab);

  // For one thread at a time. Returns what has been counted since the last call, and frees the
  // slabs that were handed back. `cells_in_use` is called once, and must cover all counts so far.
  const Counts& TakeNews(const std::function<Cells()>& cells_in_use);

 private:
  std::mutex mutex_;
  std::set<uint64_t*> leased_;
  std::vector<uint64_t*> free_;

  Counts balance_;  // what freed slabs held, less all that has been taken
  Counts news_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_SLABS_H_
