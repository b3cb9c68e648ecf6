#include "writer/families/series_index.h"

#include <cstdlib>
#include <cstring>

#include "writer/memory/arena.h"

namespace vmpulse::segment {
namespace {

uint64_t Mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

template <typename Word>
uint64_t Load(const char* place) {
  Word word = 0;
  memcpy(&word, place, sizeof word);
  return word;
}

// Calls `visit` with readers of words that together cover `size` bytes. The words overlap, which
// for short labels is several times faster than a loop over the last bytes or a call to memcmp.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachWord(size_t size, Visit visit) {
  if (size >= 8) {
    for (size_t at = 0; at < size - 8; at += 8) {
      visit([at](const char* text) { return Load<uint64_t>(text + at); });
    }
    visit([size](const char* text) { return Load<uint64_t>(text + size - 8); });
  } else if (size >= 4) {
    visit([size](const char* text) {
      return Load<uint32_t>(text) | Load<uint32_t>(text + size - 4) << 32;
    });
  } else if (size > 0) {
    visit([size](const char* text) {
      return Load<uint8_t>(text) | Load<uint8_t>(text + size / 2) << 8 |
             Load<uint8_t>(text + size - 1) << 16;
    });
  }
}

}  // namespace

SeriesKey::SeriesKey(const char* const* values, size_t count) : count_(count) {
  uint64_t hash = 0;
  size_t stored_size = 0;
  for (size_t i = 0; i < count; ++i) {
    const char* text = values != nullptr && values[i] != nullptr ? values[i] : "";
    const size_t length = strnlen(text, kMaxValueBytes + 1);
    texts_[i] = text;
    lengths_[i] = static_cast<StringLength>(length);
    stored_size += StringSize({text, length});
    hash = hash * 3 + length + 1;
    ForEachWord(length, [&](auto word) { hash = Mix(hash, word(text)); });
  }
  stored_size_ = static_cast<uint32_t>(stored_size);
  hash_ = static_cast<uint32_t>(Mix(hash, 0));
}

void SeriesKey::Store(char* place) const {
  for (size_t i = 0; i < count_; ++i) place = PutString(place, (*this)[i]);
}

bool SeriesKey::Matches(const char* stored) const {
  uint64_t differences = 0;
  for (size_t i = 0; i < count_; ++i) {
    differences |= Load<StringLength>(stored) ^ lengths_[i];
    stored += sizeof(StringLength);
    ForEachWord(lengths_[i], [&](auto word) { differences |= word(stored) ^ word(texts_[i]); });
    stored += lengths_[i];
  }
  return differences == 0;
}

[[gnu::flatten]] uint32_t SeriesIndex::Find(const SeriesKey& key) const {
  const HashTable* table = table_.load(std::memory_order_acquire);
  if (table == nullptr) return 0;
  for (size_t i = key.hash();; ++i) {
    const Slot& slot = table->slots[i & (table->capacity - 1)];
    const uint32_t handle = __atomic_load_n(&slot.handle, __ATOMIC_ACQUIRE);
    if (handle == 0) return 0;
    if (slot.hash == key.hash() && slot.stored_size == key.stored_size() &&
        key.Matches(first_key_ + slot.offset)) {
      return handle;
    }
  }
}

bool SeriesIndex::MakeRoom() {
  HashTable* old = table_.load(std::memory_order_relaxed);
  if (old != nullptr && (size_ + 1) * 4 <= old->capacity * 3) return true;
  const size_t capacity = old == nullptr ? 4 : old->capacity * 2;
  auto* table = static_cast<HashTable*>(calloc(1, sizeof(HashTable) + capacity * sizeof(Slot)));
  if (table == nullptr) return false;
  *table = {old, capacity, reinterpret_cast<Slot*>(table + 1)};
  if (old != nullptr) {
    for (const Slot& slot : std::span(old->slots, old->capacity)) {
      if (slot.handle != 0) Place(*table, slot);
    }
  }
  table_.store(table, std::memory_order_release);
  return true;
}

void SeriesIndex::Insert(const SeriesKey& key, const char* stored, uint32_t handle) {
  static_assert(kMaxFileBytes <= UINT32_MAX);
  if (first_key_ == nullptr) first_key_ = stored;
  Place(*table_.load(std::memory_order_relaxed),
        {handle, key.hash(), key.stored_size(), static_cast<uint32_t>(stored - first_key_)});
  ++size_;
}

void SeriesIndex::Place(HashTable& table, const Slot& slot) {
  size_t i = slot.hash & (table.capacity - 1);
  while (table.slots[i].handle != 0) i = (i + 1) & (table.capacity - 1);
  Slot& empty = table.slots[i];
  empty.hash = slot.hash;
  empty.stored_size = slot.stored_size;
  empty.offset = slot.offset;
  __atomic_store_n(&empty.handle, slot.handle, __ATOMIC_RELEASE);
}

}  // namespace vmpulse::segment
