#ifndef VMPULSE_CLI_DEADLINE_H_
#define VMPULSE_CLI_DEADLINE_H_

#include <chrono>
#include <string>

namespace vmpulse::cli {

// Prints an error and ends the process with status 1, unless it is destroyed in time. That works
// whatever call the process is waiting in. A process may have one at a time.
class Deadline {
 public:
  Deadline(std::chrono::seconds time, const std::string& error);
  ~Deadline();
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
};

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_DEADLINE_H_
