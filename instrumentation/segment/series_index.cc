#include "segment/series_index.h"

#include <cstdlib>
#include <cstring>

#include "segment/arena.h"

namespace vmpulse::segment {
namespace {

uint64_t Mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

uint64_t HashText(uint64_t hash, std::string_view text) {
  uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    memcpy(&word, text.data(), sizeof word);
    hash = Mix(hash, word);
  }
  word = 1;
  for (const char c : text) word = word << 8 | static_cast<unsigned char>(c);
  return Mix(hash, word);
}

}  // namespace

SeriesKey::SeriesKey(const char* const* values, size_t count) : count_(count) {
  uint64_t hash = 0;
  for (size_t i = 0; i < count; ++i) {
    texts_[i] = values != nullptr && values[i] != nullptr ? values[i] : "";
    lengths_[i] = static_cast<StringLength>(strnlen(texts_[i], kMaxValueBytes + 1));
    stored_size_ += static_cast<uint32_t>(StringSize((*this)[i]));
    hash = HashText(hash, (*this)[i]);
  }
  hash_ = static_cast<uint32_t>(Mix(hash, 0));
}

void SeriesKey::Store(char* place) const {
  for (size_t i = 0; i < count_; ++i) place = PutString(place, (*this)[i]);
}

bool SeriesKey::Matches(const char* stored) const {
  for (size_t i = 0; i < count_; ++i) {
    if (memcmp(stored, &lengths_[i], sizeof(StringLength)) != 0 ||
        memcmp(stored + sizeof(StringLength), texts_[i], lengths_[i]) != 0) {
      return false;
    }
    stored += StringSize((*this)[i]);
  }
  return true;
}

uint32_t SeriesIndex::Find(const SeriesKey& key) const {
  const Table* table = table_.load(std::memory_order_acquire);
  if (table == nullptr) return 0;
  for (size_t i = key.hash();; ++i) {
    const Slot& slot = table->slots[i & (table->capacity - 1)];
    const uint32_t handle = __atomic_load_n(&slot.handle, __ATOMIC_ACQUIRE);
    if (handle == 0) return 0;
    if (slot.hash == key.hash() && slot.stored_size == key.stored_size() &&
        key.Matches(slot.stored)) {
      return handle;
    }
  }
}

bool SeriesIndex::MakeRoom() {
  Table* old = table_.load(std::memory_order_relaxed);
  if (old != nullptr && (size_ + 1) * 4 <= old->capacity * 3) return true;
  const size_t capacity = old == nullptr ? 4 : old->capacity * 2;
  auto* table = static_cast<Table*>(calloc(1, sizeof(Table) + capacity * sizeof(Slot)));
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
  Place(*table_.load(std::memory_order_relaxed), {handle, key.hash(), key.stored_size(), stored});
  ++size_;
}

void SeriesIndex::Place(Table& table, const Slot& slot) {
  size_t i = slot.hash & (table.capacity - 1);
  while (table.slots[i].handle != 0) i = (i + 1) & (table.capacity - 1);
  Slot& empty = table.slots[i];
  empty.hash = slot.hash;
  empty.stored_size = slot.stored_size;
  empty.stored = slot.stored;
  __atomic_store_n(&empty.handle, slot.handle, __ATOMIC_RELEASE);
}

}  // namespace vmpulse::segment
