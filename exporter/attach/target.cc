#include "attach/target.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>
#include <utility>

#include "common/files.h"
#include "procfs/process_root.h"

namespace vmpulse::attach {

bool Await(const std::function<bool()>& condition, std::chrono::seconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

Target::Target(int pid)
    : process_(pid), lock_(open(process_.Path("").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  // If two commands signalled the JVM at once, it would answer the second signal with a thread
  // dump.
  if (!Await(
          [this] { return flock(lock_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; })) {
    throw Error("is being attached to by another command");
  }
  const auto stat = process_.ReadStat();
  const auto status = process_.ReadStatus();
  if (!stat || !status || stat->has_ended) throw Error("is not running");
  start_ticks_ = stat->start_ticks;
  status_ = *status;
  if (status_.leader != pid) throw Error(fmt::format("is a thread of process {}", status_.leader));

  const hotspot::Mappings files = ReadMappings();
  RequireUsableJvm(files);
  // Root without CAP_SYS_PTRACE sees the JVM's files only as the JVM's user.
  if (!OpenFolderInRoot(process_, "/")) BecomeItsUser();
  if (!OpenFolderInRoot(process_, "/")) throw HiddenError();
  readiness_ = ReadinessOf(process_, status_, files);
}

hotspot::Mappings Target::ReadMappings() const {
  auto files = process_.MappedFiles();
  if (!files) throw HiddenError();
  return *std::move(files);
}

std::runtime_error Target::HiddenError() const {
  if (!IsAlive()) return Error("has ended");
  if (const auto cause = hotspot::WhyHiddenFromItsUser(process_, status_)) {
    return Error(*cause + ". Run this as root with CAP_SYS_PTRACE, or restart it with -agentpath");
  }
  return Error(fmt::format(
      "runs as user id {} and group id {}. Run this as those, or as root with CAP_SYS_PTRACE",
      status_.uid, status_.gid));
}

void Target::RequireUsableJvm(const hotspot::Mappings& files) const {
  if (hotspot::FindMapping(files, "/libj9vm") != nullptr)
    throw Error("is OpenJ9, and the agent needs HotSpot");
  if (hotspot::FindMapping(files, "/libjvm.so") == nullptr) throw Error("is not a JVM");
  if (status_.is_stopped) throw Error("is stopped. Let it continue first");
  // The agent makes the JVM load more of its JDK, which would now be missing or of another version.
  // An agent that is loaded already can still be given options, such as probes=none.
  if (hotspot::FindMapping(files, "/libjvm.so (deleted)") != nullptr &&
      hotspot::FindMapping(files, "/libvmpulse_jvm") == nullptr) {
    throw Error(
        "runs a JDK that has since been deleted or replaced, as by an upgrade. Restart it first");
  }
}

void Target::BecomeItsUser() const {
  if (geteuid() == status_.uid && getegid() == status_.gid) return;
  if (setgroups(0, nullptr) != 0 || setegid(status_.gid) != 0 || seteuid(status_.uid) != 0) {
    throw Error(
        fmt::format("runs as user id {} and group id {}, which this command cannot become: {}",
                    status_.uid, status_.gid, ErrorText(errno)));
  }
}

void Target::RequireReadyForSignal() const {
  if (readiness_.why_no_signal) throw Error(*readiness_.why_no_signal);
}

void Target::AskToListen() const {
  RequireReadyForSignal();
  if (!IsAlive()) throw Error("has ended");
  if (kill(process_.pid(), SIGQUIT) != 0) throw Error("cannot be signalled: " + ErrorText(errno));
}

bool Target::IsAlive() const { return KnownProcess{process_, start_ticks_}.ReadStat().has_value(); }

std::runtime_error Target::Error(std::string_view what) const {
  return std::runtime_error(fmt::format("process {} {}.", process_.pid(), what));
}

}  // namespace vmpulse::attach
