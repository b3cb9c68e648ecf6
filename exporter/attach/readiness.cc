#include "attach/readiness.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <string_view>
#include <vector>

#include "common/text.h"
#include "formats/hotspot/perf_counters.h"
#include "formats/read_error.h"
#include "procfs/process_root.h"

namespace vmpulse::attach {
namespace {

constexpr const char* kStarting = "has not finished starting a JVM. Try again in a moment";
constexpr const char* kDisabled =
    "runs with -XX:+DisableAttachMechanism. Restart it with -agentpath instead";

struct PerfDataFacts {
  bool has_started = false;
  bool allows_attach = true;
  bool reopens_socket = false;
};

// A JVM whose socket was deleted prints its threads if it lacks JDK-8225690, and may deadlock if it
// has that fix without JDK-8235211. These versions have both.
bool ReopensSocket(const hotspot::PerfCounters& counters) {
  const std::string version = counters.Text("java.property.java.version");
  std::string_view update = After(version, counters.JavaVersion() == 8 ? "_" : ".0.");
  const uint64_t number = TakeNumber(update).value_or(0);
  return counters.JavaVersion() >= 15 || (counters.JavaVersion() == 11 && number >= 14) ||
         (counters.JavaVersion() == 8 && number >= 352);
}

std::optional<PerfDataFacts> ReadPerfDataFacts(const Process& process,
                                               const std::string& path) try {
  const UniqueFd fd = path.empty() ? UniqueFd() : OpenFileInRoot(process, path);
  if (!fd) return std::nullopt;
  FileView file(fd.get(), hotspot::kMaxFileBytes);
  hotspot::PerfIndex index;
  index.Update(file);
  const hotspot::PerfCounters counters(index, file);
  return PerfDataFacts{counters.Level(hotspot::kBeginTimeCounter).value_or(0) != 0,
                       !counters.Text("sun.rt.jvmCapabilities").starts_with('0'),
                       ReopensSocket(counters)};
} catch (const ReadError&) {
  return PerfDataFacts();
}

// Returns the path as the JVM sees it, or "" if it has mapped no such file. For a process in a
// chroot, /proc shows the path from outside.
std::string PerfDataPathOf(const Process& process, const Process::Status& status,
                           const hotspot::Mappings& files) {
  const Process::Mapping* mapping = hotspot::FindOwnPerfData(files, status.inner_pid);
  if (mapping == nullptr) return {};
  const std::string root = process.Link("root");
  return mapping->path.substr(mapping->path.starts_with(root + "/") ? root.size() : 0);
}

// The folder that holds its hsperfdata is certain. The JVM ignores -XX:AltTempDir if it cannot use
// that folder, so without hsperfdata the option counts only if the socket is there.
std::string TempFolderOf(const Process& process, const Process::Status& status,
                         const std::string& perfdata_path, const hotspot::JvmOptions& options) {
  const size_t user_folder = perfdata_path.rfind(fmt::format("/{}", hotspot::kFolderPrefix));
  if (user_folder != std::string::npos) {
    return perfdata_path.substr(0, std::max<size_t>(user_folder, 1));
  }
  const std::string socket = fmt::format(".java_pid{}", status.inner_pid);
  const std::optional<std::string>& folder = options.alt_temp_dir();
  struct stat found{};
  const bool has_socket = folder && fstatat(OpenFolderInRoot(process, *folder).get(),
                                            socket.c_str(), &found, AT_SYMLINK_NOFOLLOW) == 0;
  return has_socket ? *folder : "/tmp";
}

// Without hsperfdata, only the JVM's options show whether and where it looks for the trigger file.
std::optional<std::string_view> WhyOptionsDoNotTell(const hotspot::JvmOptions& options,
                                                    const hotspot::Mappings& files,
                                                    bool is_folder_known) {
  if (options.alt_temp_dir() && !is_folder_known) return "runs with -XX:AltTempDir";
  if (!options.is_complete()) return "has an option file that cannot be read";
  if (hotspot::FindMapping(files, "/libjli.so") == nullptr) {
    return "got its options from a native launcher";
  }
  return std::nullopt;
}

// The kernel keeps 15 bytes of a thread's name. From JDK 26, HotSpot drops the middle of the name.
bool IsSignalDispatcher(const std::string& thread) {
  return thread == "Signal Dispatch" || thread == "Signal ..atcher";
}

// HotSpot looks for the trigger file in its working folder first, and goes no further if one is
// there, even if it belongs to another user.
bool HasForeignTrigger(const Process& process, const Process::Status& status) {
  struct stat file{};
  const std::string path = process.Path(fmt::format("cwd/.attach_pid{}", status.inner_pid));
  return lstat(path.c_str(), &file) == 0 && file.st_uid != status.uid;
}

}  // namespace

Readiness ReadinessOf(const Process& process, const Process::Status& status,
                      const hotspot::Mappings& files) {
  const std::string perfdata_path = PerfDataPathOf(process, status, files);
  const std::optional<PerfDataFacts> perfdata = ReadPerfDataFacts(process, perfdata_path);
  const hotspot::JvmOptions options(process);
  const std::vector<std::string> threads = process.ThreadNames();
  // The JVM starts the thread that handles signals late, and just before it can listen. With -Xrs
  // it has no such thread, and listens from the start.
  const bool has_dispatcher = std::ranges::any_of(threads, IsSignalDispatcher);
  const bool has_listener = std::ranges::count(threads, "Attach Listener") > 0;
  const PerfDataFacts facts = perfdata.value_or(
      PerfDataFacts{has_dispatcher || has_listener, !options.Has("-XX:+DisableAttachMechanism")});
  const std::string folder = TempFolderOf(process, status, perfdata_path, options);

  const auto why_no_signal = [&]() -> std::optional<std::string> {
    if (!facts.allows_attach) return kDisabled;
    if (!facts.has_started) return kStarting;
    if (!status.caught_signals) {
      return "may not survive SIGQUIT, and this /proc does not tell, as under gVisor. Restart it "
             "with -XX:+StartAttachListener, which makes the signal needless";
    }
    if ((*status.caught_signals >> (SIGQUIT - 1) & 1) == 0 || (has_listener && !has_dispatcher)) {
      return fmt::format(
          "does not handle SIGQUIT, as with -Xrs, and its socket in {} is gone. Restart it",
          folder);
    }
    if (const auto cause =
            perfdata ? std::nullopt : WhyOptionsDoNotTell(options, files, !perfdata_path.empty())) {
      return fmt::format(
          "{} and has no hsperfdata, so a signal might make it print a thread dump. To take that "
          "risk, open its socket with `jcmd PID VM.version`, and attach again",
          *cause);
    }
    if (has_listener && !facts.reopens_socket) {
      return fmt::format(
          "has lost its socket in {}, and is not known to be a JDK that can safely open another. "
          "Restart it",
          folder);
    }
    if (HasForeignTrigger(process, status)) {
      return fmt::format("has another user's .attach_pid{} in its working folder. Remove that",
                         status.inner_pid);
    }
    return std::nullopt;
  };
  return {folder, why_no_signal(), has_listener};
}

}  // namespace vmpulse::attach
