#include "run/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "common/unique_fd.h"

namespace vmpulse::run {
namespace {

constexpr timespec kWakeInterval{0, 200'000'000};

// A terminal signals its whole foreground group, so the child has that one already. The exception
// is a hang-up, which goes to the session's leader alone.
bool IsForChild(const siginfo_t& info, pid_t child) {
  if (info.si_signo == SIGCHLD || info.si_signo == SIGPIPE) return false;
  if (info.si_code != SI_KERNEL) return info.si_pid != child;
  return info.si_signo == SIGALRM || (info.si_signo == SIGHUP && getsid(0) == getpid());
}

// The digits below a millisecond would be noise.
double InSeconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double>(round<std::chrono::milliseconds>(time)).count();
}

}  // namespace

// While SIGCHLD is ignored, the kernel keeps no exit status.
Child::Child() : inherited_sigchld_(signal(SIGCHLD, SIG_DFL)) {
  sigemptyset(&held_);
  for (const int number :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGCHLD}) {
    sigaddset(&held_, number);
  }
  sigprocmask(SIG_BLOCK, &held_, &inherited_mask_);
}

void Child::Start(const std::vector<std::string>& words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  // posix_spawnp would not run a script that has no #! line. The pipe brings back errno.
  std::array<int, 2> ends{};
  started_ = std::chrono::steady_clock::now();
  pid_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  const UniqueFd failure(ends[0]);
  int error = 0;
  if (pid_ == 0) {
    signal(SIGCHLD, inherited_sigchld_);
    sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
    execvp(arguments[0], arguments.data());
    error = errno;
    _exit(write(ends[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  close(ends[1]);
  if (read(failure.get(), &error, sizeof error) <= 0) return;
  waitpid(pid_, nullptr, 0);
  throw CannotExecute(error, std::generic_category(), "cannot run " + words[0]);
}

int Child::Wait(const std::function<void()>& meanwhile) {
  int status = 0;
  rusage usage{};
  while (wait4(pid_, &status, WNOHANG, &usage) == 0) {
    siginfo_t info{};
    if (sigtimedwait(&held_, &info, &kWakeInterval) < 0) {
      meanwhile();
    } else if (IsForChild(info, pid_)) {
      kill(pid_, info.si_signo);
    }
  }
  const auto time_of = [](const timeval& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  };
  cost_ = {InSeconds(std::chrono::steady_clock::now() - started_),
           InSeconds(time_of(usage.ru_utime) + time_of(usage.ru_stime)),
           static_cast<double>(usage.ru_maxrss) * 1024};
  return status;
}

int EndLike(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  const int number = WTERMSIG(wait_status);
  prctl(PR_SET_DUMPABLE, 0);  // a core of this process could replace the child's
  signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(number);
  return 128 + number;  // the first process of a container cannot signal itself
}

}  // namespace vmpulse::run
