// Records which library created each live JNI handle.
#ifndef VMPULSE_JVM_PROBES_JNI_HANDLE_TABLE_H_
#define VMPULSE_JVM_PROBES_JNI_HANDLE_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <unordered_map>

namespace vmpulse::jvm {

// A handle is the address of a word in one of the JVM's blocks of handles. Adjacent handles share a
// page of this table, so a leak costs only about 3 bytes per handle here. Thread-safe.
class HandleTable {
 public:
  // The value 0 means that the handle has no owner.
  using Owner = uint16_t;

  // Sets the handle's owner, and returns the previous one.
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

#endif  // VMPULSE_JVM_PROBES_JNI_HANDLE_TABLE_H_
