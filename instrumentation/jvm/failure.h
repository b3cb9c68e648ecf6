// Why the agent could not do something.
#ifndef VMPULSE_JVM_FAILURE_H_
#define VMPULSE_JVM_FAILURE_H_

#include <array>
#include <stdexcept>
#include <string>

namespace vmpulse::jvm {

enum class Reason { kBadOption, kUnavailable, kNeedsRestart, kOtherAgent, kFolder, kJvmError };

// In the order of Reason: the values of the label `reason`.
inline constexpr std::array kReasonNames = {"bad_option",  "unavailable", "needs_restart",
                                            "other_agent", "folder",      "jvm_error"};

class Failure : public std::runtime_error {
 public:
  Failure(Reason reason, const std::string& message) : runtime_error(message), reason_(reason) {}
  [[nodiscard]] Reason reason() const { return reason_; }

 private:
  Reason reason_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_FAILURE_H_
