// Finds the labels `site` and `caller` in a stack.
#ifndef VMPULSE_JVM_STACKS_PLACES_H_
#define VMPULSE_JVM_STACKS_PLACES_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "jvm/labels/capped_family.h"
#include "jvm/options/class_filter.h"
#include "jvm/stacks/stack.h"

namespace vmpulse::jvm {

// The value of a label that cannot be told.
inline constexpr const char* kUnspecified = "unspecified";

struct Place {
  [[nodiscard]] std::string Labels() const { return JoinLabels({site, caller}); }

  std::string site = kUnspecified;  // The first method outside the JDK.
  // The first method in the application's packages. It is empty if that is the site, or unknown.
  std::string caller;
};

// A value that an attach may replace while the application's threads are reading it.
template <typename T>
class Replaceable {
 public:
  void Set(T value) {
    auto fresh = std::make_shared<const T>(std::move(value));
    const std::lock_guard lock(mutex_);
    value_.swap(fresh);
  }

  [[nodiscard]] std::shared_ptr<const T> Get() const {
    const std::lock_guard lock(mutex_);
    return value_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const T> value_ = std::make_shared<const T>();
};

// Thread-safe.
class Places {
 public:
  // With an empty filter, no place has a caller.
  void set_app(ClassFilter packages) { app_.Set({std::move(packages)}); }

  // Looks at the frames from that depth down. Throws Error.
  [[nodiscard]] Place Find(Stack& stack, size_t depth = 0) const;

 private:
  enum class Owner : uint8_t { kNone, kJdk, kLibrary, kApp };

  // Under a framework, most frames are neither site nor caller. Remembering whose method each one
  // is saves looking up its names. An entry has a method's id, which HotSpot never uses again,
  // above two bits for its owner.
  struct App {
    using Owners = std::array<std::atomic<uintptr_t>, 1 << 12>;

    // Returns kNone below the last frame.
    [[nodiscard]] Owner OwnerAt(Stack& stack, size_t depth) const;

    ClassFilter packages;
    std::unique_ptr<Owners> owners = std::make_unique<Owners>();
  };

  Replaceable<App> app_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_STACKS_PLACES_H_
