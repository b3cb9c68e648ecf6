// Finds a family's series by its label values, without a lock.
#ifndef VMPULSE_WRITER_FAMILIES_SERIES_INDEX_H_
#define VMPULSE_WRITER_FAMILIES_SERIES_INDEX_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "format/layout.h"

namespace vmpulse::segment {

// The label values of one series. Borrows their text.
class SeriesKey {
 public:
  // A value that is too long is truncated to one byte over the limit, so that it is still seen as
  // too long.
  SeriesKey(const char* const* values, size_t count);

  [[nodiscard]] std::string_view operator[](size_t i) const { return {texts_[i], lengths_[i]}; }
  [[nodiscard]] uint32_t hash() const { return hash_; }
  [[nodiscard]] uint32_t stored_size() const { return stored_size_; }

  void Store(char* place) const;
  // `stored` holds stored_size() bytes.
  [[nodiscard]] bool Matches(const char* stored) const;

 private:
  std::array<const char*, kMaxLabels> texts_;
  std::array<StringLength, kMaxLabels> lengths_;
  size_t count_;
  uint32_t hash_;
  uint32_t stored_size_ = 0;
};

// Any thread may call Find. The other methods need the writer's lock.
class SeriesIndex {
 public:
  // Returns the series' handle, or 0.
  [[nodiscard]] uint32_t Find(const SeriesKey& key) const;

  // Makes sure that the next Insert has a slot. False when out of memory.
  bool MakeRoom();

  // `stored` is the key's place in the segment, which never changes. Keys must be inserted in the
  // order of those addresses.
  void Insert(const SeriesKey& key, const char* stored, uint32_t handle);

 private:
  struct Slot {
    uint32_t handle;  // 0 while empty; stored last, with release
    uint32_t hash;
    uint32_t stored_size;
    uint32_t offset;  // of its key, from first_key_
  };
  struct HashTable {
    HashTable* previous;  // The previous table. It is never freed, since a reader may be using it.
    size_t capacity;      // a power of two
    Slot* slots;
  };

  static void Place(HashTable& table, const Slot& slot);

  std::atomic<HashTable*> table_ = nullptr;
  const char* first_key_ = nullptr;
  size_t size_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_FAMILIES_SERIES_INDEX_H_
