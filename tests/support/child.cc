#include "support/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "common/files.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace vmpulse::test {
namespace {

UniqueFd NewLog() {
  UniqueFd log(memfd_create("log", MFD_CLOEXEC));
  fcntl(log.get(), F_SETFL, O_APPEND);
  return log;
}

std::string ContentsOf(const UniqueFd& log) {
  return Contents("/proc/self/fd/" + std::to_string(log.get()));
}

// CTest fails a test whose output has a sanitizer's report, so a report counts even if the test
// expected the child to fail, or never asked how it ended.
void PassOnSanitizerReport(const std::string& errors) {
  if (errors.find("Sanitizer:") != std::string::npos ||
      errors.find(": runtime error: ") != std::string::npos) {
    WriteTo(STDERR_FILENO, errors);
  }
}

int Exec(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  perror(arguments[0]);
  return 127;
}

}  // namespace

bool Eventually(const std::function<bool()>& condition, std::chrono::seconds timeout) {
  using std::chrono::milliseconds;
  const auto start = std::chrono::steady_clock::now();
  while (!condition()) {
    const auto waited = duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
    if (waited > timeout) return false;
    std::this_thread::sleep_for(std::clamp(waited / 40, milliseconds(5), milliseconds(250)));
  }
  return true;
}

Child::Child(const std::function<int()>& body) : output_(NewLog()), errors_(NewLog()) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
  const UniqueFd read_end(ends[0]);
  input_ = UniqueFd(ends[1]);
  std::signal(SIGPIPE, SIG_IGN);
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  dup2(read_end.get(), STDIN_FILENO);
  dup2(output_.get(), STDOUT_FILENO);
  dup2(errors_.get(), STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);  // otherwise other children would never see the end of their input
  // An exception must not unwind into the copy of the test.
  [&]() noexcept { exit(body()); }();
}

Child::Child(const Command& command) : Child([&command] { return Exec(command); }) {}

Child::~Child() {
  if (!status_) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (IsSanitized()) PassOnSanitizerReport(Errors());
}

std::string Child::Output() const { return ContentsOf(output_); }

std::string Child::Errors() const { return ContentsOf(errors_); }

double Child::CpuSeconds() const {
  clockid_t clock = 0;
  timespec time{};
  clock_getcpuclockid(pid_, &clock);
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double Child::Mebibytes(const std::string& key) const {
  const std::string status = Contents("/proc/" + std::to_string(pid_) + "/status");
  return std::stod(status.substr(status.find(key) + key.size() + 1)) / 1024;
}

void Child::Send(const std::string& line) const { WriteTo(input_.get(), line + "\n"); }

void Child::Signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Child::HasEnded() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return status_.has_value();
}

// The limit is generous, because some children are whole builds.
void Child::Await(const std::function<bool()>& condition, const std::string& what) {
  if (!Eventually([&] { return HasEnded() || condition(); }, std::chrono::minutes(3)) ||
      !condition()) {
    throw std::runtime_error("the child ended, or 3 minutes passed, while waiting for " + what +
                             "\n" + Output() + Errors());
  }
}

std::string Child::ReadUntil(const std::string& marker) {
  Await([&] { return Output().find(marker, consumed_) != std::string::npos; }, marker);
  const std::string unread = Output().substr(consumed_);
  const size_t length = unread.find(marker);
  consumed_ += length + marker.size();
  return unread.substr(0, length);
}

void Child::AwaitError(const std::string& text) {
  Await([&] { return Errors().find(text) != std::string::npos; }, text);
}

int Child::Wait() {
  input_ = {};
  Await([this] { return HasEnded(); }, "the end of a child");
  return status_.value_or(0);
}

void Child::Kill() {
  Signal(SIGKILL);
  Await([this] { return HasEnded(); }, "the end of a child");
}

Result Execute(const Command& command, const std::string& input) {
  const Scratch scratch;
  const std::string input_file = scratch.Write("input", input);
  Child child([&] {
    dup2(open(input_file.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    return Exec(command);
  });
  const int status = child.Wait();
  return {status, child.Output(), child.Errors()};
}

std::string OutputOf(const Command& command, const std::string& input) {
  Result result = Execute(command, input);
  if (result.status != 0) {
    throw std::runtime_error(
        fmt::format("{} failed\n{}{}", fmt::join(command, " "), result.output, result.errors));
  }
  if (result.output.ends_with('\n')) result.output.pop_back();
  return result.output;
}

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

}  // namespace vmpulse::test
