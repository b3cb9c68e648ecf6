#include "writer/memory/arena.h"

#include <sys/mman.h>

#include <cerrno>
#include <tuple>

namespace vmpulse::segment {

bool Arena::Map(size_t budget) {
  budget_ = budget;
  base_ = MapPrivate();
  return base_ != nullptr;
}

bool Arena::Reserve(size_t size) {
  const size_t needed = used_ + reserved_ + size;
  if (needed > budget_ || (file_.is_open() && file_.Grow(needed) != 0)) return false;
  reserved_ += size;
  return true;
}

// The cells start on a cache line, so that no two threads write to the same one.
template <typename Record>
uint64_t* Arena::AppendWithCells(RecordKind kind, uint32_t subject, uint32_t count) {
  const size_t misalignment = (used_ + sizeof(Record)) % kCacheLine;
  const auto padding = static_cast<uint32_t>((kCacheLine - misalignment) % kCacheLine);
  const uint32_t size = RecordSize(sizeof(Record) + count * sizeof(uint64_t));
  if (!Reserve(size_t{padding} + size)) return nullptr;
  if (padding != 0) {
    struct PaddingRecord {
      RecordHeader header;
    };
    Append(PaddingRecord{{padding, RecordKind::kPadding}});
  }
  char* record = Append(Record{{size, kind}, subject, count});
  Commit();
  return reinterpret_cast<uint64_t*>(record + sizeof(Record));
}

uint64_t* Arena::AppendCells(uint32_t first_cell, uint32_t count) {
  return AppendWithCells<CellsRecord>(RecordKind::kCells, first_cell, count);
}

uint64_t* Arena::AppendTableCopy(uint32_t table, uint32_t count) {
  return AppendWithCells<TableCopyRecord>(RecordKind::kTableCopy, table, count);
}

int Arena::Publish(const char* folder, Header header) {
  header.used = used_;
  if (file_.is_open()) return EIO;  // An earlier call could not rename the file.
  if (const int error = file_.Create(folder, header, used_ + reserved_)) return error;

  // The mapping spans the whole budget. The part past the end of the file is never touched.
  void* shared = mmap(nullptr, budget_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.fd(), 0);
  if (shared == MAP_FAILED) {
    const int error = errno;
    file_.Discard();
    return error;
  }
  this->header() = header;
  memcpy(shared, base_, used_);
  if (MoveIntoPlace(shared)) return file_.MakeVisible();
  file_.Discard();
  return ENOMEM;
}

int Arena::BeginMove(const char* folder, Move& move) {
  if (const int error = move.file.Create(folder, header(), used_ + reserved_)) return error;
  move.copied = reinterpret_cast<uint64_t*>(MapPrivate());
  if (move.copied == nullptr) return ENOMEM;
  // With a size of 0, mremap makes a second mapping of the same file.
  const void* old = mremap(base_, 0, used_, MREMAP_MAYMOVE);
  if (old == MAP_FAILED) return errno;
  move.old = static_cast<const uint64_t*>(old);
  void* shared = mmap(nullptr, budget_, PROT_READ | PROT_WRITE, MAP_SHARED, move.file.fd(), 0);
  if (shared == MAP_FAILED) return errno;
  for (size_t i = 0; i < used_ / sizeof(uint64_t); ++i) {
    move.copied[i] = __atomic_load_n(move.old + i, __ATOMIC_RELAXED);
  }
  memcpy(shared, move.copied, used_);
  return MoveIntoPlace(shared) ? 0 : ENOMEM;
}

// The old file keeps its lock until the new one has its name, so the VM never seems to be dead.
int Arena::EndMove(Move& move, int error) {
  if (move.copied != nullptr) munmap(move.copied, budget_);
  if (move.old != nullptr) munmap(const_cast<uint64_t*>(move.old), used_);
  if (error != 0) {
    if (move.file.is_open()) move.file.Discard();
    return error;
  }
  error = move.file.MakeVisible();
  file_.Close();
  file_ = move.file;
  return error;
}

void Arena::ReplaceWithZeros() {
  if (base_ == nullptr) return;
  std::ignore = mmap(base_, budget_, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
}

char* Arena::MapPrivate() const {
  void* mapping = mmap(nullptr, budget_, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  madvise(mapping, budget_, MADV_NOHUGEPAGE);  // A huge page would cost 2 MiB at once.
  return static_cast<char*>(mapping);
}

// mremap replaces the old mapping atomically, so other threads never find the address unmapped.
bool Arena::MoveIntoPlace(void* mapping) {
  if (mremap(mapping, budget_, budget_, MREMAP_MAYMOVE | MREMAP_FIXED, base_) != MAP_FAILED) {
    return true;
  }
  munmap(mapping, budget_);
  return false;
}

}  // namespace vmpulse::segment
