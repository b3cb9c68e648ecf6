// Processes that a test starts. Each is killed when its object is destroyed or the test dies.
#ifndef VMPULSE_TESTS_SUPPORT_CHILD_H_
#define VMPULSE_TESTS_SUPPORT_CHILD_H_

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/unique_fd.h"

namespace vmpulse::test {

using Command = std::vector<std::string>;

// Polls the condition until it holds, and returns false if the timeout comes first. The longer it
// has waited, the less often it polls.
bool Eventually(const std::function<bool()>& condition,
                std::chrono::seconds timeout = std::chrono::minutes(1));

// A child process. Its standard input is a pipe from the test. Its standard output and error are
// kept in memory, so writing to them never blocks it.
class Child {
 public:
  // Runs `body` in a fork of the test, and exits with what it returns.
  explicit Child(const std::function<int()>& body);
  explicit Child(const Command& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] std::string Output() const;
  [[nodiscard]] std::string Errors() const;
  [[nodiscard]] double CpuSeconds() const;
  // A figure of /proc/PID/status, such as VmRSS.
  [[nodiscard]] double Mebibytes(const std::string& key) const;

  void Send(const std::string& line) const;
  void Signal(int number) const;

  // Waits for `marker` in the output, and returns the text between the previous marker and this
  // one. Throws if the child ends first.
  std::string ReadUntil(const std::string& marker);

  // Waits until the error output has `text`. Throws if the child ends first.
  void AwaitError(const std::string& text);

  // Closes its input and waits for it to end. Returns the exit status, or the negated number of the
  // signal that ended it.
  int Wait();
  void Kill();

 private:
  bool HasEnded();
  void Await(const std::function<bool()>& condition, const std::string& what);

  pid_t pid_ = 0;
  UniqueFd input_;
  UniqueFd output_;
  UniqueFd errors_;
  size_t consumed_ = 0;
  std::optional<int> status_;
};

struct Result {
  int status;
  std::string output;
  std::string errors;
};

// Runs a command to its end.
Result Execute(const Command& command, const std::string& input = "");

// Runs a command to its end, and returns its output without the last newline. Throws if it fails.
std::string OutputOf(const Command& command, const std::string& input = "");

Command operator+(Command command, const Command& more);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_CHILD_H_
