// The command that `vmpulse run` starts. This process passes on its signals and its exit status.
#ifndef VMPULSE_RUN_CHILD_H_
#define VMPULSE_RUN_CHILD_H_

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <functional>
#include <string>
#include <system_error>
#include <vector>

#include "report/vm_sum.h"

namespace vmpulse::run {

// The command is missing, or cannot be executed.
struct CannotExecute : std::system_error {
  using std::system_error::system_error;
};

// From its construction to the end of the process, the signals that would end this process are
// blocked and passed on to the child, so that there is time to clean up.
class Child {
 public:
  Child();

  // Searches the PATH as a shell does. Throws CannotExecute, or another std::system_error.
  void Start(const std::vector<std::string>& words);

  // Passes signals on until the child ends, and calls `meanwhile` a few times a second. Returns the
  // status that waitpid gave.
  [[nodiscard]] int Wait(const std::function<void()>& meanwhile);

  // What the child took, with the descendants that it waited for. Call this after Wait.
  [[nodiscard]] const report::RunCost& cost() const { return cost_; }

  [[nodiscard]] pid_t pid() const { return pid_; }

 private:
  sigset_t held_{};
  sigset_t inherited_mask_{};
  sighandler_t inherited_sigchld_;
  pid_t pid_ = 0;
  std::chrono::steady_clock::time_point started_;
  report::RunCost cost_;
};

// Dies of the signal that the child died of, if any. Otherwise returns its exit status.
int EndLike(int wait_status);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_CHILD_H_
