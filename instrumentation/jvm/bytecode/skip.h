// Why a method or a class is left as it is.
#ifndef VMPULSE_JVM_BYTECODE_SKIP_H_
#define VMPULSE_JVM_BYTECODE_SKIP_H_

#include <array>
#include <cstddef>
#include <exception>

namespace vmpulse::jvm::bytecode {

enum class Cause {
  kJitLimit,
  kSizeLimit,
  kUnusualCode,
  kClassVersion,
  kUnreadable,
  kBootClass,
  kClassLoader,
  kCapacity,
  kJvmError,
};

// In the order of Cause: the values of the label `reason`.
inline constexpr std::array kCauseNames = {"jit_limit",     "size_limit", "unusual_code",
                                           "class_version", "unreadable", "boot_class",
                                           "class_loader",  "capacity",   "jvm_error"};

class Skip : public std::exception {
 public:
  explicit Skip(Cause cause) : cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }
  [[nodiscard]] const char* what() const noexcept override {
    return kCauseNames[static_cast<size_t>(cause_)];
  }

 private:
  Cause cause_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_SKIP_H_
