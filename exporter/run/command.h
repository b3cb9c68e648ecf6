// A child process for which this one stands in.
#ifndef VMPULSE_RUN_COMMAND_H_
#define VMPULSE_RUN_COMMAND_H_

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

namespace vmpulse::run {

// The command itself is at fault: it is missing, or cannot be executed.
struct CannotExecute : std::system_error {
  using std::system_error::system_error;
};

// From its construction to the end of the process, the signals that would end this process are held
// for the child, so that there is time to clean up.
class Command {
 public:
  Command();

  // Searches the PATH as a shell does. Throws CannotExecute, or another std::system_error.
  void Start(const std::vector<std::string>& words);

  // Passes signals on until the child ends, and calls `tend` a few times a second. Returns the
  // status that waitpid gave.
  [[nodiscard]] int Wait(const std::function<void()>& tend) const;

  [[nodiscard]] pid_t pid() const { return pid_; }

 private:
  sigset_t held_{};
  sigset_t inherited_mask_{};
  sighandler_t inherited_sigchld_;
  pid_t pid_ = 0;
};

// Dies of the signal that the child died of, if any. Otherwise returns its exit status.
int EndLike(int wait_status);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_COMMAND_H_
