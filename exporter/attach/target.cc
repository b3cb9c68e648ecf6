#include "attach/target.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <thread>

#include "common/files.h"
#include "formats/hotspot/perf_counters.h"
#include "formats/read_error.h"
#include "procfs/process_root.h"

namespace vmpulse::attach {
namespace {

constexpr const char* kStarting = "has not finished starting a JVM. Try again in a moment";
constexpr const char* kDisabled =
    "runs with -XX:+DisableAttachMechanism. Restart it with -agentpath instead";

struct Readiness {
  bool has_started;
  bool allows_attach;
};

std::optional<Readiness> ReadinessInPerfData(const Process& process,
                                             const Process::Mapping* mapping) try {
  const UniqueFd fd = mapping == nullptr ? UniqueFd() : OpenFileInRoot(process, mapping->path);
  if (!fd) return std::nullopt;
  FileView file(fd.get(), hotspot::kMaxFileBytes);
  hotspot::PerfIndex index;
  index.Update(file);
  const hotspot::PerfCounters counters(index, file);
  return Readiness{counters.Level(hotspot::kBeginTimeCounter).value_or(0) != 0,
                   !counters.Text("sun.rt.jvmCapabilities").starts_with('0')};
} catch (const ReadError&) {
  return Readiness{false, true};
}

// The JVM starts the thread that handles signals late, and just before it can listen.
Readiness ReadinessInProc(const Process& process) {
  return {std::ranges::count(process.ThreadNames(), "Signal Dispatch") > 0,
          !hotspot::JvmOptions(process).Has("-XX:+DisableAttachMechanism")};
}

}  // namespace

bool Await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kTimeout;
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

  const auto files = process_.MappedFiles();
  if (!files) {
    throw Error(fmt::format(
        "runs as user id {} and group id {}. Run this as those, or as root with CAP_SYS_PTRACE",
        status_.uid, status_.gid));
  }
  if (hotspot::FindMapping(*files, "/libj9vm") != nullptr)
    throw Error("is OpenJ9, and the agent needs HotSpot");
  if (hotspot::FindMapping(*files, "/libjvm.so") == nullptr) throw Error("is not a JVM");
  if (status_.is_stopped) throw Error("is stopped. Let it continue first");
  why_not_ready_ = WhyNotReady(*files);
}

std::optional<std::string> Target::WhyNotReady(const hotspot::Mappings& files) const {
  const auto known =
      ReadinessInPerfData(process_, hotspot::FindOwnPerfData(files, status_.inner_pid));
  const Readiness readiness = known ? *known : ReadinessInProc(process_);
  if (!readiness.allows_attach) return kDisabled;
  if (!readiness.has_started) return kStarting;
  if (!status_.caught_signals) {
    return "may not survive SIGQUIT, and this /proc does not tell, as under gVisor. Restart it "
           "with "
           "-XX:+StartAttachListener, which makes the signal needless";
  }
  if ((*status_.caught_signals >> (SIGQUIT - 1) & 1) == 0) {
    return "does not handle SIGQUIT, as with -Xrs, and its socket in /tmp is gone. Restart it";
  }
  return std::nullopt;
}

void Target::BecomeItsUser() const {
  if (geteuid() == status_.uid && getegid() == status_.gid) return;
  if (setgroups(0, nullptr) != 0 || setegid(status_.gid) != 0 || seteuid(status_.uid) != 0) {
    throw Error(
        fmt::format("runs as user id {} and group id {}, which this command cannot become: {}",
                    status_.uid, status_.gid, ErrorText(errno)));
  }
}

void Target::AskToListen() const {
  if (why_not_ready_) throw Error(*why_not_ready_);
  if (!IsAlive()) throw Error("has ended");
  if (kill(process_.pid(), SIGQUIT) != 0) throw Error("cannot be signalled: " + ErrorText(errno));
}

bool Target::IsAlive() const { return KnownProcess{process_, start_ticks_}.ReadStat().has_value(); }

std::runtime_error Target::Error(std::string_view what) const {
  return std::runtime_error(fmt::format("process {} {}.", process_.pid(), what));
}

}  // namespace vmpulse::attach
