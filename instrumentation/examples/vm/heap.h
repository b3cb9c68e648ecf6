// A generational heap. A minor collection copies what is live in the nursery to the mature space,
// and a major one copies what is live in both to a new mature space.
#ifndef VMPULSE_EXAMPLES_VM_HEAP_H_
#define VMPULSE_EXAMPLES_VM_HEAP_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "object.h"

namespace example {

class Space {
 public:
  explicit Space(size_t capacity)
      : memory_(std::make_unique_for_overwrite<std::byte[]>(capacity)), capacity_(capacity) {}

  // Returns null if there is no room. Several threads may call it at the same time.
  std::byte* Take(size_t size) {
    size_t offset = used();
    do {
      if (offset + size > capacity_) return nullptr;
    } while (!used_.compare_exchange_weak(offset, offset + size, std::memory_order_relaxed));
    return &memory_[offset];
  }

  [[nodiscard]] bool Holds(const Object* object) const {
    return reinterpret_cast<uintptr_t>(object) - reinterpret_cast<uintptr_t>(At(0)) < capacity_;
  }
  [[nodiscard]] Object* At(size_t offset) const {
    return reinterpret_cast<Object*>(&memory_[offset]);
  }
  [[nodiscard]] size_t used() const { return used_.load(std::memory_order_relaxed); }
  void Clear() { used_ = 0; }

 private:
  std::unique_ptr<std::byte[]> memory_;
  size_t capacity_;
  std::atomic<size_t> used_ = 0;
};

using RootVisitor = std::function<void(Value&)>;
using Roots = std::function<void(const RootVisitor&)>;

class Heap {
 public:
  static constexpr size_t kNurseryBytes = 256 << 10;
  static constexpr size_t kFirstLimitBytes = 1 << 20;
  static constexpr size_t kMaxLiveBytes = 64 << 20;

  // Returns null if the nursery is full.
  Object* Allocate(uint32_t class_index, uint32_t fields) {
    std::byte* memory = nursery_.Take(Object::Size(fields));
    if (memory == nullptr) return nullptr;
    auto* object = new (memory) Object{class_index, fields};
    for (Value& field : object->fields()) field = Value();
    return object;
  }

  // The write barrier: a minor collection must know the old objects that point to young ones.
  void Write(Object* object, size_t field, Value value) {
    StoreShared(object->fields()[field], value);
    if (value.is_object() && nursery_.Holds(value.object()) && !nursery_.Holds(object)) {
      Remember(object);
    }
  }

  // The world must be stopped. The collection is a major one if `major` is set, or if the mature
  // space might otherwise exceed its limit. Returns false if too much is live for the VM to
  // continue.
  bool Collect(bool major, const Roots& roots);

 private:
  static std::unique_ptr<Space> NewMatureSpace() {
    return std::make_unique<Space>(kMaxLiveBytes + kNurseryBytes);
  }
  void Remember(Object* object);

  Space nursery_{kNurseryBytes};
  std::unique_ptr<Space> mature_ = NewMatureSpace();
  size_t limit_ = kFirstLimitBytes;
  std::mutex remembered_mutex_;
  std::vector<Object*> remembered_;
};

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_HEAP_H_
