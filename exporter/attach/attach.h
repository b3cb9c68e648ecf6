// Delivers the agent to a running JVM, wherever that is. It needs no JDK.
#ifndef VMPULSE_ATTACH_ATTACH_H_
#define VMPULSE_ATTACH_ATTACH_H_

#include <string>
#include <vector>

namespace vmpulse::attach {

inline constexpr const char* kAgentName = "libvmpulse_jvm.so";

// What the agent said. It is text from another process.
struct Outcome {
  std::vector<std::string> notes;
  std::vector<std::string> errors;
};

// Throws std::runtime_error if the agent did not get the options. Root becomes the JVM's user.
Outcome Attach(int pid, const std::string& agent_path, const std::string& options);

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_ATTACH_H_
