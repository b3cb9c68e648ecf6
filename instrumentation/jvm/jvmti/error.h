// The exception that the agent throws, with the reason under which the error is counted.
#ifndef VMPULSE_JVM_JVMTI_ERROR_H_
#define VMPULSE_JVM_JVMTI_ERROR_H_

#include <array>
#include <stdexcept>
#include <string>

namespace vmpulse::jvm {

enum class Reason {
  kBadOption,
  kUnavailable,
  kNeedsRestart,
  kOtherAgent,
  kFolder,
  kJvmError,
  kLowMemory
};

// The values of the label `reason`, in the order of Reason.
inline constexpr std::array kReasonNames = {"bad_option",  "unavailable", "needs_restart",
                                            "other_agent", "folder",      "jvm_error",
                                            "low_memory"};

class Error : public std::runtime_error {
 public:
  Error(Reason reason, const std::string& message) : runtime_error(message), reason_(reason) {}
  [[nodiscard]] Reason reason() const { return reason_; }

 private:
  Reason reason_;
};

// A call into Java has thrown an OutOfMemoryError.
class OutOfMemory : public Error {
 public:
  OutOfMemory() : Error(Reason::kJvmError, "the JVM is out of memory") {}
};

// A probe cannot run now, but the cause may pass. It is stopped, and tried again at each poll.
class Postponed : public Error {
 public:
  using Error::Error;

  // Returns a cause that is no error, because the agent has chosen not to run the probe.
  static Postponed ByChoice(const std::string& message) {
    Postponed cause(Reason::kUnavailable, message);
    cause.is_error_ = false;
    return cause;
  }
  [[nodiscard]] bool is_error() const { return is_error_; }

 private:
  bool is_error_ = true;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_ERROR_H_
