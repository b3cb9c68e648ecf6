// The memory that records are appended to. It keeps one address for the life of the process, and
// is private until Publish puts a file behind it.
#ifndef VMPULSE_WRITER_ARENA_H_
#define VMPULSE_WRITER_ARENA_H_

#include <atomic>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "format/layout.h"
#include "writer/segment_file.h"

namespace vmpulse::segment {

// No size or offset is ever read back from the file, so overwriting it cannot mislead the writer.
// Not thread-safe.
class Arena {
 public:
  bool Map(size_t budget);

  // Secures room for `size` more bytes, which a later Append takes. False when out of room.
  bool Reserve(size_t size);
  void Unreserve(size_t size) { reserved_ -= size; }

  // Whether `size` bytes can go to something that has a fallback, a shard or an open-ended series,
  // and still leave room to declare families. Once false it stays so. Needs no lock.
  [[nodiscard]] bool CanSpare(size_t size) const {
    return committed_.load(std::memory_order_relaxed) + size <= budget_ - budget_ / 16;
  }

  // Takes reserved room for a record and returns its zeroed bytes, with `record` at the front.
  // Readers see it after Commit.
  template <typename Record>
  char* Append(const Record& record) {
    char* place = base_ + used_;
    memcpy(place, &record, sizeof record);
    used_ += record.header.size;
    reserved_ -= record.header.size;
    return place;
  }
  void Commit() {
    __atomic_store_n(&header().used, used_, __ATOMIC_RELEASE);
    committed_.store(used_ + reserved_, std::memory_order_relaxed);
  }

  // Each reserves, appends and commits a record. Returns its cells, or null when out of room.
  uint64_t* AppendCells(uint32_t first_cell, uint32_t count);
  uint64_t* AppendTableCopy(uint32_t table, uint32_t count);
  static constexpr size_t MostBytesForCells(size_t count) {
    return kCacheLine + sizeof(CellsRecord) + count * sizeof(uint64_t);
  }

  // Moves the contents into a new file. Returns 0 or an errno value.
  int Publish(const char* folder, Header header);

  // Replaces the contents with private memory, which `fill` is handed zeroed.
  template <typename Fill>
  bool MakePrivate(Fill fill) {
    file_.Forget();
    char* fresh = MapPrivate();
    if (fresh == nullptr) return false;
    fill(fresh);
    return MoveIntoPlace(fresh);
  }

  // Replaces the contents with private zeros, without the second mapping that MakePrivate needs.
  void Blank();

  [[nodiscard]] Header& header() const { return *reinterpret_cast<Header*>(base_); }
  [[nodiscard]] char* base() const { return base_; }
  [[nodiscard]] size_t used() const { return used_; }
  [[nodiscard]] size_t room() const { return budget_ - used_ - reserved_; }
  [[nodiscard]] size_t budget() const { return budget_; }
  [[nodiscard]] const SegmentFile& file() const { return file_; }

 private:
  static constexpr size_t kCacheLine = 64;

  template <typename Record>
  uint64_t* AppendWithCells(RecordKind kind, uint32_t subject, uint32_t count);
  [[nodiscard]] char* MapPrivate() const;
  bool MoveIntoPlace(void* mapping);

  char* base_ = nullptr;
  size_t budget_ = 0;
  size_t used_ = sizeof(Header);
  size_t reserved_ = 0;
  std::atomic<size_t> committed_ = 0;  // both, as of the last Commit
  SegmentFile file_;
};

constexpr uint32_t RecordSize(size_t bytes) {
  return static_cast<uint32_t>((bytes + kRecordAlignment - 1) / kRecordAlignment *
                               kRecordAlignment);
}

constexpr size_t StringSize(std::string_view text) { return sizeof(StringLength) + text.size(); }

// Returns the place after the string.
inline char* PutString(char* place, std::string_view text) {
  const auto length = static_cast<StringLength>(text.size());
  memcpy(place, &length, sizeof length);
  memcpy(place + sizeof length, text.data(), length);
  return place + StringSize(text);
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_ARENA_H_
