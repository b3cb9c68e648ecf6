// The exception that says why a method or a class is not rewritten.
#ifndef VMPULSE_JVM_BYTECODE_CLASS_FILE_SKIP_H_
#define VMPULSE_JVM_BYTECODE_CLASS_FILE_SKIP_H_

#include <array>
#include <cstddef>
#include <exception>

namespace vmpulse::jvm::bytecode {

enum class SkipReason {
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

// The values of the label `reason`, in the order of SkipReason.
inline constexpr std::array kSkipReasonNames = {"jit_limit",     "size_limit", "unusual_code",
                                                "class_version", "unreadable", "boot_class",
                                                "class_loader",  "capacity",   "jvm_error"};

class Skip : public std::exception {
 public:
  explicit Skip(SkipReason reason) : reason_(reason) {}
  [[nodiscard]] SkipReason reason() const { return reason_; }
  [[nodiscard]] const char* what() const noexcept override {
    return kSkipReasonNames[static_cast<size_t>(reason_)];
  }

 private:
  SkipReason reason_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_CLASS_FILE_SKIP_H_
