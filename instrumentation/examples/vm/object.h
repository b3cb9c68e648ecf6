// Values and objects.
#ifndef VMPULSE_EXAMPLES_VM_OBJECT_H_
#define VMPULSE_EXAMPLES_VM_OBJECT_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace example {

struct Object;

// A 63-bit integer, or a pointer to an object if the lowest bit is set. Zeroed memory is the
// integer 0.
class Value {
 public:
  Value() = default;
  explicit Value(int64_t integer) : bits_(static_cast<uint64_t>(integer) << 1) {}
  explicit Value(Object* object) : bits_(reinterpret_cast<uintptr_t>(object) + 1) {}

  [[nodiscard]] bool is_object() const { return (bits_ & 1) != 0; }
  [[nodiscard]] bool is_zero() const { return bits_ == 0; }
  [[nodiscard]] int64_t integer() const { return static_cast<int64_t>(bits_) >> 1; }
  [[nodiscard]] Object* object() const {
    return reinterpret_cast<Object*>(bits_ - 1);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  uint64_t bits_;
};

// These access fields and globals, on which a program's threads may race.
inline Value LoadShared(Value& place) {
  return std::atomic_ref(place).load(std::memory_order_acquire);
}
inline void StoreShared(Value& place, Value value) {
  std::atomic_ref(place).store(value, std::memory_order_release);
}

using ThreadId = uint32_t;
inline constexpr ThreadId kNobody = 0;
inline constexpr ThreadId kRevoked = UINT32_MAX;

// See locks.h.
struct Lock {
  ThreadId reserver;  // or kNobody, or kRevoked
  ThreadId owner;     // only once it is revoked
  uint32_t depth;
};

// An object's header. Its fields follow it in memory.
struct Object {
  static constexpr size_t Size(size_t fields) { return sizeof(Object) + fields * sizeof(Value); }

  [[nodiscard]] size_t size() const { return Size(field_count); }
  std::span<Value> fields() { return {reinterpret_cast<Value*>(this + 1), field_count}; }

  uint32_t class_index;
  uint32_t field_count;
  Object* copy;  // during a collection
  Lock lock;
  bool remembered;
};
static_assert(sizeof(Object) == 32);

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_OBJECT_H_
