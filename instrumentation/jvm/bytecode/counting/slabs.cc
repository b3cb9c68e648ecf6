#include "jvm/bytecode/counting/slabs.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "common/files.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kSlabBytes = kSlabCells * sizeof(uint64_t);

void AddTo(std::vector<uint64_t>& sums, const uint64_t* cells) {
  for (uint64_t& sum : sums) sum += __atomic_load_n(cells++, __ATOMIC_RELAXED);
}

void AddTo(CellValues& sums, const uint64_t* slab) {
  AddTo(sums.common, slab);
  AddTo(sums.rare, slab + kFirstRareCell);
}

void Subtract(std::vector<uint64_t>& from, const std::vector<uint64_t>& amounts) {
  std::ranges::transform(from, amounts, from.begin(), std::minus());
}

bool IsLimited(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool IsOvercommitOff() { return ReadFile("/proc/sys/vm/overcommit_memory", 1) == "2"; }

}  // namespace

Slabs::~Slabs() {
  for (uint64_t* slab : in_use_) munmap(slab, kSlabBytes);
  for (uint64_t* slab : free_) munmap(slab, kSlabBytes);
}

void Slabs::CheckAddressSpace() {
  if (!IsLimited(RLIMIT_AS) && !IsLimited(RLIMIT_DATA) && !IsOvercommitOff()) return;
  throw Error(Reason::kUnavailable,
              "it takes 16 MiB of address space for each thread, which ulimit -v, ulimit -d or "
              "vm.overcommit_memory=2 rations here");
}

uint64_t* Slabs::Acquire() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) {
    void* memory = mmap(nullptr, kSlabBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    madvise(memory, kSlabBytes, MADV_NOHUGEPAGE);
    free_.push_back(static_cast<uint64_t*>(memory));
  }
  uint64_t* slab = *in_use_.insert(free_.back()).first;
  free_.pop_back();
  return slab;
}

void Slabs::Release(uint64_t* slab) {
  const std::lock_guard lock(mutex_);
  free_.push_back(slab);
  in_use_.erase(slab);
}

// Only this function unmaps slabs, so it can read them without the lock, even if they change
// owners.
const CellValues& Slabs::TakeIncrements(const std::function<CellOffsets()>& cells_in_use) {
  std::unique_lock lock(mutex_);
  const std::vector<uint64_t*> in_use(in_use_.begin(), in_use_.end());
  const std::vector<uint64_t*> released = std::exchange(free_, {});
  lock.unlock();

  const CellOffsets used = cells_in_use();
  baseline_.common.resize(used.common);
  baseline_.rare.resize(used.rare);
  for (uint64_t* slab : released) {
    AddTo(baseline_, slab);
    munmap(slab, kSlabBytes);
  }
  increments_ = baseline_;
  for (const uint64_t* slab : in_use) AddTo(increments_, slab);
  Subtract(baseline_.common, increments_.common);
  Subtract(baseline_.rare, increments_.rare);
  return increments_;
}

}  // namespace vmpulse::jvm::bytecode
