// The segment's memory, to which records are appended. It keeps one address for the life of the
// process. It is private memory until Publish maps a file in its place.
#ifndef VMPULSE_WRITER_MEMORY_ARENA_H_
#define VMPULSE_WRITER_MEMORY_ARENA_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "format/layout.h"
#include "writer/file/segment_file.h"

namespace vmpulse::segment {

// No size or offset is ever read back from the file, so overwriting it cannot mislead the writer.
// Not thread-safe.
class Arena {
 public:
  bool Map(size_t budget);

  // Reserves `size` more bytes for a later Append. Returns false if there is no room.
  bool Reserve(size_t size);
  void Unreserve(size_t size) { reserved_ -= size; }

  // The last sixteenth of the budget is kept for declaring families. This returns whether `size`
  // bytes fit without it, and is asked for what has a fallback: a shard, a table or an open-ended
  // series. Once false, it stays false. It needs no lock.
  [[nodiscard]] bool HasOptionalRoom(size_t size) const {
    return committed_.load(std::memory_order_relaxed) + size <= budget_ - budget_ / 16;
  }

  // Uses reserved room for a record. Returns the record's bytes, which start with `record` and are
  // otherwise zero. Readers see the record after Commit.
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

  // Each of these reserves, appends and commits a record. It returns the record's cells, or null if
  // there is no room.
  uint64_t* AppendCells(uint32_t first_cell, uint32_t count);
  uint64_t* AppendTableCopy(uint32_t table, uint32_t count);
  static constexpr size_t MaxBytesForCells(size_t count) {
    return kCacheLine + sizeof(CellsRecord) + count * sizeof(uint64_t);
  }

  // Moves the contents into a new file. Returns 0 or an errno value.
  int Publish(const char* folder, Header header);

  // Moves the contents from their file to a new one, while other threads go on updating them. What
  // they write to the old file after it was copied is left to `merge`. It is called with the
  // contents as they were copied, which it may change, and with the old file's final contents.
  // Returns 0 or an errno value.
  template <typename Merge>
  int MoveToNewFile(const char* folder, Merge merge) {
    Move move;
    const int error = BeginMove(folder, move);
    if (error == 0) merge(move.copied, move.old);
    return EndMove(move, error);
  }

  // Replaces the contents with private memory. `fill` is given the new, zeroed memory first.
  template <typename Fill>
  bool MakePrivate(Fill fill) {
    file_.Detach();
    char* fresh = MapPrivate();
    if (fresh == nullptr) return false;
    fill(fresh);
    return MoveIntoPlace(fresh);
  }

  // Replaces the contents with private zeros, without the second mapping that MakePrivate needs.
  void ReplaceWithZeros();

  [[nodiscard]] Header& header() const { return *reinterpret_cast<Header*>(base_); }
  [[nodiscard]] char* base() const { return base_; }
  [[nodiscard]] size_t used() const { return used_; }
  [[nodiscard]] size_t room() const { return budget_ - used_ - reserved_; }
  [[nodiscard]] size_t budget() const { return budget_; }
  [[nodiscard]] const SegmentFile& file() const { return file_; }

 private:
  static constexpr size_t kCacheLine = 64;

  struct Move {
    SegmentFile file;
    uint64_t* copied = nullptr;
    const uint64_t* old = nullptr;
  };

  int BeginMove(const char* folder, Move& move);
  int EndMove(Move& move, int error);
  template <typename Record>
  uint64_t* AppendWithCells(RecordKind kind, uint32_t subject, uint32_t count);
  [[nodiscard]] char* MapPrivate() const;
  bool MoveIntoPlace(void* mapping);

  char* base_ = nullptr;
  size_t budget_ = 0;
  size_t used_ = sizeof(Header);
  size_t reserved_ = 0;
  std::atomic<size_t> committed_ = 0;  // used_ + reserved_, as of the last Commit.
  SegmentFile file_;
};

constexpr uint32_t RecordSize(size_t bytes) {
  return static_cast<uint32_t>((bytes + kRecordAlignment - 1) / kRecordAlignment *
                               kRecordAlignment);
}

constexpr size_t StringSize(std::string_view text) { return sizeof(StringLength) + text.size(); }

// Writes the string with its length, and returns the address that follows it.
inline char* PutString(char* place, std::string_view text) {
  const auto length = static_cast<StringLength>(text.size());
  memcpy(place, &length, sizeof length);
  memcpy(place + sizeof length, text.data(), length);
  return place + StringSize(text);
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_MEMORY_ARENA_H_
