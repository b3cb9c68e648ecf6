// Who made each JNI handle that is live.
#ifndef VMPULSE_JVM_NATIVE_HANDLE_TABLE_H_
#define VMPULSE_JVM_NATIVE_HANDLE_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <unordered_map>

namespace vmpulse::jvm {

// A handle is the address of a word in one of the JVM's blocks. Neighbours share an entry here, so
// that a leak, which is what this is for, costs about 3 bytes per handle. Thread-safe.
class HandleTable {
 public:
  // 0 is nobody.
  using Owner = uint16_t;

  // Returns the owner that the handle had.
  Owner Exchange(const void* handle, Owner owner);

 private:
  static constexpr size_t kWordsPerPage = 64;
  struct Page {
    std::array<Owner, kWordsPerPage> owners{};
    size_t live = 0;
  };
  struct alignas(64) Stripe {
    std::mutex mutex;
    std::unordered_map<uintptr_t, Page> pages;
  };

  std::array<Stripe, 61> stripes_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_NATIVE_HANDLE_TABLE_H_
