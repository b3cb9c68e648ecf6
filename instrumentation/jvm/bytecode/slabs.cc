#include "jvm/bytecode/slabs.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "jvm/failure.h"

namespace vmpulse::jvm::bytecode {
namespace {

constexpr size_t kSlabBytes = kSlabCells * sizeof(uint64_t);

void AddTo(std::vector<uint64_t>& sums, const uint64_t* cells) {
  for (uint64_t& sum : sums) sum += __atomic_load_n(cells++, __ATOMIC_RELAXED);
}

void AddTo(Counts& sums, const uint64_t* slab) {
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

bool IsOvercommitOff() {
  const int fd = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  char mode = 0;
  const bool is_off = read(fd, &mode, 1) == 1 && mode == '2';
  close(fd);
  return is_off;
}

}  // namespace

Slabs::~Slabs() {
  for (uint64_t* slab : leased_) munmap(slab, kSlabBytes);
  for (uint64_t* slab : free_) munmap(slab, kSlabBytes);
}

void Slabs::CheckAddressSpace() {
  if (!IsLimited(RLIMIT_AS) && !IsLimited(RLIMIT_DATA) && !IsOvercommitOff()) return;
  throw Failure(Reason::kUnavailable,
                "it takes 16 MiB of address space for each thread, which ulimit -v, ulimit -d or "
                "vm.overcommit_memory=2 rations here");
}

uint64_t* Slabs::Lease() {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) {
    void* memory = mmap(nullptr, kSlabBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    madvise(memory, kSlabBytes, MADV_NOHUGEPAGE);
    free_.push_back(static_cast<uint64_t*>(memory));
  }
  uint64_t* slab = *leased_.insert(free_.back()).first;
  free_.pop_back();
  return slab;
}

void Slabs::HandBack(uint64_t* slab) {
  const std::lock_guard lock(mutex_);
  free_.push_back(slab);
  leased_.erase(slab);
}

// Only this unmaps, so it can read slabs without the lock, whoever has them by then.
const Counts& Slabs::TakeNews(const std::function<Cells()>& cells_in_use) {
  std::unique_lock lock(mutex_);
  const std::vector<uint64_t*> leased(leased_.begin(), leased_.end());
  const std::vector<uint64_t*> done = std::exchange(free_, {});
  lock.unlock();

  const Cells used = cells_in_use();
  balance_.common.resize(used.common);
  balance_.rare.resize(used.rare);
  for (uint64_t* slab : done) {
    AddTo(balance_, slab);
    munmap(slab, kSlabBytes);
  }
  news_ = balance_;
  for (const uint64_t* slab : leased) AddTo(news_, slab);
  Subtract(balance_.common, news_.common);
  Subtract(balance_.rare, news_.rare);
  return news_;
}

}  // namespace vmpulse::jvm::bytecode
